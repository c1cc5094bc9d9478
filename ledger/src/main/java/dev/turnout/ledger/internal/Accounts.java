package dev.turnout.ledger.internal;

import dev.turnout.ledger.internal.KeyStatus.Fit;
import dev.turnout.routing.internal.store.StoreException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What keys have spent, and may spend. A call reserves its worst case before it is sent and settles at its real cost,
 * so that no allowance is passed, whichever processes share it and whenever one dies.
 */
public final class Accounts {

    private static final Duration ORPHANS_KEPT = Duration.ofDays(7);

    /** The answer to a call that wants to spend. It holds a reservation exactly when the fit is {@link Fit.Paid}. */
    public final class Claim {
        private final ReservationChange.Reserve entry;
        private final KeyStatus standing;

        private Claim(ReservationChange.Reserve entry, KeyStatus standing) {
            this.entry = entry;
            this.standing = standing;
        }

        public Fit fit() {
            return standing.fit(entry.demand(), entry.topTier());
        }

        /** Where the key stood just before. */
        public KeyStatus standing() {
            return standing;
        }

        /** Gives back what is reserved above this amount. It never blocks or fails. */
        public void shrink(BigDecimal amount) {
            bookkeeper.submit(new ReservationChange.Shrink(entry.account(), entry.reservation(), amount));
        }

        /**
         * Ends the reservation at the call's cost, or at an estimate of it. It never blocks or fails, and only the
         * first settlement counts.
         *
         * @return where the key stood before the call, plus this cost
         */
        public KeyStatus settle(BigDecimal cost, boolean estimate) {
            if (open.remove(entry.reservation()) == null || !(fit() instanceof Fit.Paid paid)) {
                return standing;
            }
            bookkeeper.submit(new ReservationChange.Settle(entry.account(), entry.reservation(), cost, estimate));
            return standing.afterSpending(cost, estimate, entry.topTier(), paid);
        }
    }

    private final Database database;
    private final InstantSource clock;
    private final ReservationWriter bookkeeper;
    private final Map<String, String> open = new ConcurrentHashMap<>();
    private volatile ZoneId zone = ZoneOffset.UTC;

    Accounts(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
        this.bookkeeper = new ReservationWriter(database.reserved(), clock);
    }

    /** Sets the calendar of days, weeks and months, which is UTC's until then. */
    public void useZone(ZoneId zone) {
        this.zone = zone;
    }

    /**
     * Reserves what can be granted of a demand now.
     *
     * @throws StoreException when the store is down or full; nothing stays reserved
     */
    public Claim reserve(Key key, @Nullable String session, Demand demand, boolean topTier) {
        AllowanceMeters meters = AllowanceMeters.of(key, session, clock.instant(), zone);
        var entry = new ReservationChange.Reserve(
                UUID.randomUUID().toString(), meters, demand, topTier, new CompletableFuture<>());
        bookkeeper.submit(entry);
        try {
            Claim claim = new Claim(entry, entry.answer().join());
            if (claim.fit() instanceof Fit.Paid) {
                open.put(entry.reservation(), entry.account());
            }
            return claim;
        } catch (CompletionException e) {
            throw Database.unavailable(e.getCause());
        }
    }

    /** Where a key stands, after all that this process has settled. Session allowances show only for a session. */
    public KeyStatus standing(Key key, @Nullable String session) {
        bookkeeper.catchUp();
        AllowanceMeters meters = AllowanceMeters.of(key, session, clock.instant(), zone);
        return database.read(
                handle -> new BalanceBatch(handle, clock.millis(), List.of(meters), List.of()).standing(meters));
    }

    /** Adds to a key's credit. */
    public void grantCredit(Key key, BigDecimal usd) {
        database.write(ReservationWriter.lock(key.name()), handle -> {
            BigDecimal granted = handle.select("SELECT credit_granted FROM accounts WHERE name = ?", key.name())
                    .mapTo(String.class)
                    .findOne()
                    .map(BigDecimal::new)
                    .orElse(BigDecimal.ZERO);
            return handle.execute(put("credit_granted"), key.name(), Sql.dollars(granted.add(usd)));
        });
    }

    /** Sets whether calls that an allowance cannot pay for continue from the key's credit. */
    public void keepGoing(Key key, boolean enabled) {
        database.write(
                ReservationWriter.lock(key.name()),
                handle -> handle.execute(put("keep_going"), key.name(), enabled ? 1 : 0));
    }

    private static String put(String column) {
        return "INSERT INTO accounts (name, %s) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET %<s = excluded.%<s"
                .formatted(column);
    }

    /** How many of this process's calls hold a reservation. */
    public int openReservations() {
        return open.size();
    }

    /** Renews this process's reservations, and charges those of dead processes in full. */
    public void settleOrphans() {
        open.forEach((reservation, account) -> bookkeeper.submit(new ReservationChange.Renew(account, reservation)));
        database.read(handle -> handle.select(
                                "SELECT account, id FROM reservations WHERE orphaned_ms IS NULL AND lease_ms <= ?",
                                clock.millis())
                        .map((row, context) -> new ReservationChange.Orphan(row.getString(1), row.getString(2)))
                        .list())
                .forEach(bookkeeper::submit);
    }

    void sweep() {
        Sql.purge(database, "meters", "id", "expires_ms", clock.millis());
        Sql.purge(database, "reservations", "id", "orphaned_ms", clock.millis() - ORPHANS_KEPT.toMillis());
    }

    void close() {
        bookkeeper.close();
    }
}
