package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ReceiptQueueTest {
    private final List<Receipt> stored = new CopyOnWriteArrayList<>();

    private static Receipt receipt(int number, boolean complete) {
        return ReceiptsTest.receipt("r" + number, Instant.EPOCH, "team", "s", complete);
    }

    @Test
    void whileTheStoreIsDownTurnsGoOnUntilTheQueueIsFullAndNothingIsDropped() {
        AtomicBoolean down = new AtomicBoolean(true);
        ReceiptQueue queue = new ReceiptQueue(
                batch -> {
                    if (down.get()) {
                        throw Database.unavailable(null);
                    }
                    stored.addAll(batch);
                },
                Object::toString,
                3,
                Duration.ofMillis(500));
        for (int i = 0; i < 3; i++) {
            queue.awaitRoom();
            queue.add(receipt(i, true));
        }

        assertThatThrownBy(queue::awaitRoom).isInstanceOf(StoreException.class).hasMessageContaining("3 are waiting");
        queue.add(receipt(3, true));
        assertThat(queue.find("r0")).isPresent();

        down.set(false);
        queue.close();
        assertThat(stored).extracting(Receipt::id).containsExactly("r0", "r1", "r2", "r3");
    }

    @Test
    void aSlowStoreHoldsAdmissionUntilItCatchesUp() throws Exception {
        Semaphore writes = new Semaphore(0);
        ReceiptQueue queue = new ReceiptQueue(
                batch -> writes.acquireUninterruptibly(), Object::toString, 5_000, Duration.ofMinutes(1));
        for (int i = 0; i < 1_000; i++) {
            queue.add(receipt(i, true));
        }

        Thread turn = Thread.ofPlatform().start(queue::awaitRoom);
        while (turn.getState() != Thread.State.TIMED_WAITING) {
            assertThat(turn.isAlive()).isTrue();
            Thread.onSpinWait();
        }
        writes.release(1_000);

        assertThat(turn.join(Duration.ofSeconds(30))).isTrue();
        queue.close();
    }

    @Test
    void aReceiptReplacedDuringItsWriteIsWrittenAgain() {
        Semaphore started = new Semaphore(0);
        Semaphore finish = new Semaphore(0);
        ReceiptQueue queue = new ReceiptQueue(
                batch -> {
                    started.release();
                    finish.acquireUninterruptibly();
                    stored.addAll(batch);
                },
                Object::toString,
                10,
                Duration.ofMinutes(1));
        queue.add(receipt(1, false));
        started.acquireUninterruptibly();

        queue.add(receipt(1, true));
        finish.release(2);
        queue.close();

        assertThat(stored).extracting(Receipt::complete).containsExactly(false, true);
    }
}
