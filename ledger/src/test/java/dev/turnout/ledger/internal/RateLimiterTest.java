package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.ledger.internal.RateLimiter.Permit;
import dev.turnout.ledger.internal.RateLimiter.TooFrequent;
import dev.turnout.ledger.internal.RateLimiter.TooManyAtOnce;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RateLimiterTest extends OnBothStores {
    private static Key key(Integer perMinute, Integer atOnce) {
        return new Key("team", false, null, List.of(), perMinute, atOnce);
    }

    @Test
    void noSixtySecondsHoldMoreThanTheLimitAndRefusalsDoNotCount() {
        RateLimiter limiter = open().rateLimiter();
        Key key = key(2, null);
        assertThat(limiter.acquire(key)).isInstanceOf(Permit.class);
        pass(Duration.ofSeconds(45));
        assertThat(limiter.acquire(key)).isInstanceOf(Permit.class);
        assertThat(limiter.acquire(key)).isEqualTo(new TooFrequent(Duration.ofSeconds(15)));
        pass(Duration.ofSeconds(15));
        assertThat(limiter.acquire(key)).isInstanceOf(Permit.class);
        assertThat(limiter.acquire(key)).isEqualTo(new TooFrequent(Duration.ofSeconds(45)));

        assertThat(limiter.acquire(key(1, null))).isEqualTo(new TooFrequent(Duration.ofSeconds(60)));
        assertThat(limiter.acquire(key(3, null))).isInstanceOf(Permit.class);
        assertThat(limiter.acquire(key(3, null))).isInstanceOf(TooFrequent.class);
    }

    @Test
    void processesThatRaceShareBothLimits() throws Exception {
        List<RateLimiter> replicas = List.of(open().rateLimiter(), open().rateLimiter());
        for (Key key : List.of(key(7, null), key(null, 7))) {
            AtomicInteger admitted = new AtomicInteger();
            inParallel(30, i -> admitted.addAndGet(replicas.get(i % 2).acquire(key) instanceof Permit ? 1 : 0));
            assertThat(admitted).hasValue(7);
        }
    }

    @Test
    void aPlaceIsFreedByItsRequestsEndOrItsProcesssDeath() {
        Key key = key(null, 2);
        RateLimiter dead = new RateLimiter(database(), clock);
        RateLimiter alive = open().rateLimiter();
        assertThat(dead.acquire(key)).isInstanceOf(Permit.class);
        Permit longRunning = (Permit) alive.acquire(key);

        pass(BalanceBatch.LEASE);
        alive.renewLeases();
        assertThat(alive.acquire(key)).isInstanceOf(Permit.class);
        assertThat(alive.acquire(key)).isInstanceOf(TooManyAtOnce.class);
        longRunning.close();
        assertThat(alive.acquire(key)).isInstanceOf(Permit.class);
    }
}
