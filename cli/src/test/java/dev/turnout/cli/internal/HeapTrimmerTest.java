package dev.turnout.cli.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class HeapTrimmerTest {
    private static final long MB = 1 << 20;
    private long committed = 100 * MB;
    private long used;
    private long afterCollection = 200 * MB;
    private int collections;
    private final HeapTrimmer trimmer = new HeapTrimmer(() -> committed, () -> used, () -> {
        collections++;
        committed = afterCollection;
    });

    @Test
    void leavesASmallHeapAloneWhetherBusyOrIdle() {
        work(100);
        idle(100);
        assertEquals(0, collections);
    }

    @Test
    void collectsAgainOnlyAfterTheHeapHasGrown() {
        committed = 300 * MB;
        work(100);
        assertEquals(1, collections);
        committed = 220 * MB;
        work(100);
        assertEquals(1, collections);
        committed = 260 * MB;
        work(1);
        assertEquals(2, collections);
    }

    @Test
    void collectsOnceWhenTheProcessFallsIdle() {
        committed = 300 * MB;
        work(1);
        idle(HeapTrimmer.IDLE_CHECKS - 1);
        assertEquals(1, collections);
        idle(10 * HeapTrimmer.IDLE_CHECKS);
        assertEquals(2, collections);
    }

    private void work(int checks) {
        for (int i = 0; i < checks; i++) {
            used = used == 0 ? 50 * MB : 0;
            trimmer.check();
        }
    }

    private void idle(int checks) {
        for (int i = 0; i < checks; i++) {
            trimmer.check();
        }
    }
}
