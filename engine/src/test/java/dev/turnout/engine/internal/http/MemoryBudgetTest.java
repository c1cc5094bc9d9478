package dev.turnout.engine.internal.http;

import static dev.turnout.engine.internal.http.MemoryBudget.Answer.BUSY;
import static dev.turnout.engine.internal.http.MemoryBudget.Answer.GRANTED;
import static dev.turnout.engine.internal.http.MemoryBudget.Answer.TOO_LARGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.engine.internal.http.MemoryBudget.Answer;
import dev.turnout.engine.internal.http.MemoryBudget.Reservation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Of 6,400 bytes, requests may fill 6,000 and large ones 5,600. A reservation is large above 100. */
class MemoryBudgetTest {
    private final MemoryBudget budget = new MemoryBudget(6400, Duration.ofHours(1));

    private Reservation holding(long bytes) {
        Reservation reservation = budget.open();
        assertThat(reservation.grow(bytes)).isCompletedWithValue(GRANTED);
        return reservation;
    }

    @Test
    void aWaiterGoesOnWhenTheLastUserOfTheMemoryIsDone() {
        Reservation first = holding(4000).retain();
        CompletableFuture<Answer> second = budget.open().grow(4000);

        first.close();
        assertThat(second).isNotDone();
        first.close();
        assertThat(second).isCompletedWithValue(GRANTED);
    }

    @Test
    void theWaitIsShort() {
        MemoryBudget impatient = new MemoryBudget(6400, Duration.ofMillis(1));
        assertThat(impatient.open().grow(4000).join()).isEqualTo(GRANTED);
        assertThat(impatient.open().grow(4000).join()).isEqualTo(BUSY);
        assertThat(impatient.open().grow(5601).join()).isEqualTo(TOO_LARGE);
    }

    @Test
    void ofTwoThatWaitForEachOtherTheYoungerIsRefused() {
        Reservation older = holding(2500);
        Reservation younger = holding(2500);

        CompletableFuture<Answer> refused = younger.grow(2000);
        CompletableFuture<Answer> served = older.grow(2000);

        assertThat(refused).isCompletedWithValue(BUSY);
        younger.close();
        assertThat(served).isCompletedWithValue(GRANTED);
    }

    @Test
    void smallRequestsAndTheirResponsesGoOnWhileLargeOnesWait() {
        holding(5000);
        assertThat(budget.open().grow(3000)).isNotDone();
        assertThat(budget.open().grow(200)).as("fits, but must not overtake").isNotDone();

        List<Reservation> small = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            small.add(holding(50));
        }
        assertThat(budget.open().grow(50)).isNotDone();
        assertThat(small.getFirst().growForResponse(50)).isCompletedWithValue(GRANTED);
    }

    @Test
    void theLineOfWaitersIsBounded() {
        holding(5000);
        for (int i = 0; i < 16; i++) {
            assertThat(budget.open().grow(1000)).isNotDone();
        }
        assertThat(budget.open().grow(1000)).isCompletedWithValue(BUSY);
        holding(50);
    }

    /** With a wait of an hour, a deadlock would leave this loop with nobody able to move. */
    @Test
    void largeRequestsThatGrowInAnyOrderNeverDeadlockOrOverdraw() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<Reservation> open = new ArrayList<>();
            List<CompletableFuture<Answer>> asked = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                open.add(budget.open());
                asked.add(CompletableFuture.completedFuture(GRANTED));
            }
            while (!open.isEmpty()) {
                assertThat(asked).as("seed %d", seed).anyMatch(CompletableFuture::isDone);
                int at = random.nextInt(open.size());
                Answer answer = asked.get(at).getNow(null);
                if (answer == GRANTED && random.nextInt(8) > 0) {
                    asked.set(at, open.get(at).grow(101 + random.nextInt(1500)));
                } else if (answer != null) {
                    open.remove(at).close();
                    asked.subList(at, at + 1).clear();
                }
                assertThat(budget.reservedBytes()).isBetween(0L, 5600L);
            }
            assertThat(budget.reservedBytes()).isZero();
        }
    }
}
