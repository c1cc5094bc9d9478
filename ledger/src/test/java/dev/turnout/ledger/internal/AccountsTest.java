package dev.turnout.ledger.internal;

import static dev.turnout.ledger.internal.Allowance.Scope.ALL;
import static dev.turnout.ledger.internal.Allowance.Scope.TOP_TIER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.ledger.internal.Accounts.Claim;
import dev.turnout.ledger.internal.KeyStatus.Balance;
import dev.turnout.ledger.internal.KeyStatus.Fit;
import dev.turnout.routing.internal.store.StoreException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class AccountsTest extends OnBothStores {

    private static final Key DAILY = key(allowance(Window.DAY, ALL, "1"));

    private static Allowance allowance(Window window, Allowance.Scope scope, String usd) {
        return new Allowance(window, scope, new BigDecimal(usd));
    }

    private static Key key(Allowance... allowances) {
        return new Key("team", false, null, List.of(allowances));
    }

    private static Claim reserve(Accounts accounts, Key key, String usd) {
        return accounts.reserve(key, "s", Demand.exactly(new BigDecimal(usd)), false);
    }

    private static void assertBalance(Accounts accounts, Key key, String spent, String reserved) {
        Balance balance = accounts.standing(key, "s").readings().getFirst().balance();
        assertThat(balance.spent()).as("spent").isEqualByComparingTo(spent);
        assertThat(balance.reserved()).as("reserved").isEqualByComparingTo(reserved);
    }

    private static boolean included(Fit fit) {
        return fit instanceof Fit.Paid paid && paid.credit().signum() == 0;
    }

    private static String spentAllowance(Claim claim) {
        return ((Fit.Spent) claim.fit()).by().allowance().name();
    }

    @Test
    void aCallReservesItsWorstCaseAndSettlesOnceAtItsExactCost() {
        Accounts accounts = open().accounts();
        Claim claim = reserve(accounts, DAILY, "0.6");
        assertBalance(accounts, DAILY, "0", "0.6");
        assertThat(reserve(accounts, DAILY, "0.6").fit()).isInstanceOf(Fit.Crowded.class);

        KeyStatus after = claim.settle(new BigDecimal("0.000000000000000375"), false);
        claim.settle(BigDecimal.ONE, false);

        assertThat(after).isEqualTo(accounts.standing(DAILY, "s"));
        assertBalance(accounts, DAILY, "0.000000000000000375", "0");
        assertThat(reserve(accounts, DAILY, "1").fit()).isInstanceOf(Fit.Spent.class);
        assertThat(reserve(accounts, DAILY, "0.999999999999999625").fit()).matches(AccountsTest::included);
    }

    @Test
    void booksReceiptsAndRevocationsDoNotWaitForTheConnectionsThatTurnsHold() throws InterruptedException {
        assumeTrue(store == TestStore.POSTGRES, "SQLite has one writer, and no pool to exhaust");
        Ledger busy = open();
        Ledger other = open();
        assertThat(other.keys().create(DAILY)).isPresent();
        busy.keys().refresh();
        CountDownLatch taken = new CountDownLatch(PostgresDatabase.CONNECTIONS);
        Semaphore release = new Semaphore(0);
        for (int i = 0; i < PostgresDatabase.CONNECTIONS; i++) {
            String session = "session " + i;
            Thread.startVirtualThread(() -> busy.sessions().update(session, Duration.ofDays(1), old -> {
                taken.countDown();
                release.acquireUninterruptibly();
                return old;
            }));
        }
        try {
            taken.await();
            other.keys().revoke("team");

            assertThat(reserve(busy.accounts(), DAILY, "0.6").fit()).matches(AccountsTest::included);
            busy.receipts().record(ReceiptsTest.receipt("a", now, "team", "s", true));
            busy.receipts().flush();
            busy.keys().refreshIfAble();
            assertThat(busy.keys().inUse()).isEmpty();
        } finally {
            release.release(PostgresDatabase.CONNECTIONS);
        }
    }

    @Test
    void aDemandGetsWhatIsLeftAndGivesBackWhatItDoesNotNeed() {
        Accounts accounts = open().accounts();
        Demand demand = new Demand(new BigDecimal("0.2"), BigDecimal.TWO, BigDecimal.TEN, true);
        Claim first = accounts.reserve(DAILY, "s", demand, false);
        assertBalance(accounts, DAILY, "0", "1");

        first.shrink(new BigDecimal("0.7"));

        assertThat(accounts.reserve(DAILY, "s", demand, false).fit()).isInstanceOf(Fit.Crowded.class);
        assertThat(((Fit.Paid) accounts.reserve(DAILY, "s", demand.withoutWaiting(), false)
                                .fit())
                        .amount())
                .isEqualByComparingTo("0.3");
        KeyStatus after = first.settle(new BigDecimal("0.6"), true);
        assertBalance(accounts, DAILY, "0.6", "0.3");
        assertThat(List.of(after, accounts.standing(DAILY, "s")))
                .allSatisfy(standing -> assertThat(
                                standing.readings().getFirst().balance().estimated())
                        .isEqualByComparingTo("0.6"));
    }

    @Test
    void creditPaysOnlyForThePartOfACallThatTheAllowanceCannot() {
        Accounts accounts = open().accounts();
        accounts.grantCredit(DAILY, BigDecimal.TEN);
        accounts.keepGoing(DAILY, true);

        reserve(accounts, DAILY, "3").settle(new BigDecimal("0.75"), false);
        reserve(accounts, DAILY, "3").settle(new BigDecimal("0.75"), false);

        assertBalance(accounts, DAILY, "1", "0");
        assertThat(accounts.standing(DAILY, null).credit().free()).isEqualByComparingTo("9.5");
    }

    @Test
    void manyCallersInThreeProcessesSpendTheAllowanceAndNoMore() throws Exception {
        List<Accounts> replicas = List.of(open().accounts(), open().accounts(), open().accounts());
        AtomicInteger served = new AtomicInteger();

        inParallel(200, i -> {
            Claim claim;
            do {
                claim = reserve(replicas.get(i % 3), DAILY, "0.1");
            } while (claim.fit() instanceof Fit.Crowded);
            if (included(claim.fit())) {
                served.incrementAndGet();
                claim.settle(new BigDecimal("0.03"), false);
            } else {
                assertThat(claim.fit()).isInstanceOf(Fit.Spent.class);
            }
        });

        // The last call starts with 0.90 spent, where a worst case of 0.10 still fits.
        assertThat(served).hasValue(31);
        replicas.forEach(replica -> assertBalance(replica, DAILY, "0.93", "0"));
    }

    @Test
    void ofSeveralSpentAllowancesTheLastToResetIsNamedAndTopTierBlocksOnlyTopTier() {
        Key key = key(
                allowance(Window.DAY, ALL, "2"),
                allowance(Window.MONTH, TOP_TIER, "1"),
                allowance(Window.WEEK, ALL, "3"));
        Accounts accounts = open().accounts();
        accounts.reserve(key, "s", Demand.exactly(BigDecimal.ONE), true).settle(BigDecimal.ONE, false);

        assertThat(spentAllowance(accounts.reserve(key, "s", Demand.exactly(BigDecimal.TWO), true)))
                .isEqualTo("top_tier month");
        assertThat(spentAllowance(reserve(accounts, key, "2"))).isEqualTo("day");
        assertThat(spentAllowance(reserve(accounts, key, "3"))).isEqualTo("week");
        assertThat(reserve(accounts, key, "1").fit()).matches(AccountsTest::included);
    }

    @Test
    void eachSessionHasItsOwnAllowanceWhichNoDayResets() {
        Key key = key(allowance(Window.SESSION, ALL, "1"));
        Ledger ledger = open();
        Accounts accounts = ledger.accounts();
        reserve(accounts, key, "1").settle(BigDecimal.ONE, false);
        pass(Duration.ofDays(40));
        ledger.sweep();

        assertThat(spentAllowance(reserve(accounts, key, "0.1"))).isEqualTo("session");
        assertThat(accounts.reserve(key, "other\n\0", Demand.exactly(BigDecimal.ONE), false)
                        .fit())
                .matches(AccountsTest::included);
    }

    @Test
    void windowsRollOverAndACallCountsWhereItBegan() {
        Key key = key(
                allowance(Window.DAY, ALL, "1"), allowance(Window.WEEK, ALL, "9"), allowance(Window.MONTH, ALL, "9"));
        Accounts accounts = open().accounts();
        accounts.useZone(ZoneId.of("America/New_York"));
        now = Instant.parse("2026-11-01T03:59:59Z");
        Claim lateOnSaturday = reserve(accounts, key, "1");

        pass(Duration.ofSeconds(1));
        reserve(accounts, key, "1").settle(BigDecimal.ONE, false);
        lateOnSaturday.settle(new BigDecimal("0.5"), false);

        assertThat(accounts.standing(key, null).readings())
                .extracting(reading -> reading.balance().spent().toPlainString())
                .containsExactly("1", "1.5", "1");
        pass(Duration.ofHours(24));
        assertThat(spentAllowance(reserve(accounts, key, "1")))
                .as("the day has 25 hours")
                .isEqualTo("day");
        pass(Duration.ofHours(1));
        assertThat(reserve(accounts, key, "1").fit()).matches(AccountsTest::included);
    }

    @Test
    void changingTheAmountKeepsTheCount() {
        Accounts accounts = open().accounts();
        reserve(accounts, DAILY, "1").settle(BigDecimal.ONE, false);

        assertBalance(accounts, key(allowance(Window.DAY, ALL, "5")), "1", "0");
    }

    @Test
    void creditPaysOnlyWithTheSwitchOnAndOnlyAsFarAsItGoes() {
        Accounts accounts = open().accounts();
        reserve(accounts, DAILY, "1").settle(BigDecimal.ONE, false);
        accounts.grantCredit(DAILY, new BigDecimal("0.1"));
        accounts.grantCredit(DAILY, new BigDecimal("0.2"));
        assertThat(reserve(accounts, DAILY, "0.2").fit()).isInstanceOf(Fit.Spent.class);

        accounts.keepGoing(DAILY, true);
        Claim claim = reserve(accounts, DAILY, "0.2");
        assertThat(claim.fit()).isEqualTo(new Fit.Paid(BigDecimal.ZERO, new BigDecimal("0.2")));
        assertThat(reserve(accounts, DAILY, "0.2").fit()).isInstanceOf(Fit.Crowded.class);
        claim.settle(new BigDecimal("0.15"), false);

        assertThat(reserve(accounts, DAILY, "0.2").fit()).isInstanceOf(Fit.Spent.class);
        assertThat(accounts.standing(DAILY, null).credit().left()).isEqualByComparingTo("0.15");
        assertBalance(accounts, DAILY, "1", "0");
        pass(Duration.ofDays(1));
        assertThat(reserve(accounts, DAILY, "0.1").fit()).matches(AccountsTest::included);
    }

    @Test
    void aDeadProcesssReservationIsChargedInFullAndALiveOnesIsNot() {
        try (Ledger dead = Ledger.open(location, clock)) {
            reserve(dead.accounts(), DAILY, "0.3");
        }
        Accounts alive = open().accounts();
        reserve(alive, DAILY, "0.4");
        pass(BalanceBatch.LEASE);

        alive.settleOrphans();
        alive.settleOrphans();

        assertBalance(alive, DAILY, "0.3", "0.4");
    }

    @Test
    void aProcessThatWasOnlyCutOffCorrectsItsOrphan() {
        Accounts cutOff = accountsOn(database());
        Claim claim = reserve(cutOff, DAILY, "0.4");
        pass(BalanceBatch.LEASE);
        Accounts other = open().accounts();
        other.settleOrphans();
        assertBalance(other, DAILY, "0.4", "0");

        claim.settle(new BigDecimal("0.1"), false);

        assertBalance(cutOff, DAILY, "0.1", "0");
    }

    @Test
    void whileTheStoreIsDownCallsAreRefusedAndSettlementsWait() {
        Unreliable store = new Unreliable(database());
        Accounts accounts = accountsOn(store);
        Claim claim = reserve(accounts, DAILY, "0.4");

        store.down = true;
        claim.settle(new BigDecimal("0.1"), false);
        assertThatThrownBy(() -> reserve(accounts, DAILY, "0.1")).isInstanceOf(StoreException.class);
        store.down = false;

        assertThat(reserve(accounts, DAILY, "0.9").fit()).matches(AccountsTest::included);
        assertBalance(accounts, DAILY, "0.1", "0.9");
    }

    @Test
    void aCommitWhoseAnswerIsLostNeitherHoldsNorChargesTwice() {
        Unreliable store = new Unreliable(database());
        Accounts accounts = accountsOn(store);
        Claim claim = reserve(accounts, DAILY, "0.4");

        store.losesAnswers = true;
        claim.settle(new BigDecimal("0.1"), false);
        assertThatThrownBy(() -> reserve(accounts, DAILY, "0.5")).isInstanceOf(StoreException.class);
        store.losesAnswers = false;

        assertThat(reserve(accounts, DAILY, "0.9").fit()).matches(AccountsTest::included);
        assertBalance(accounts, DAILY, "0.1", "0.9");
    }

    /** Accounts without a ledger's upkeep, so that nothing renews their reservations. */
    private Accounts accountsOn(Database database) {
        Accounts accounts = new Accounts(database, clock);
        closeLater(accounts::close);
        return accounts;
    }

    private static final class Unreliable implements Database {
        private final Database real;
        volatile boolean down;
        volatile boolean losesAnswers;

        Unreliable(Database real) {
            this.real = real;
        }

        @Override
        public <T> T read(Function<Handle, T> queries) {
            return real.read(queries);
        }

        @Override
        public <T> T write(Collection<String> locks, Function<Handle, T> transaction) {
            if (down) {
                throw Database.unavailable(null);
            }
            T result = real.write(locks, transaction);
            if (losesAnswers) {
                throw Database.unavailable(null);
            }
            return result;
        }

        @Override
        public void close() {}
    }
}
