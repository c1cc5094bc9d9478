package dev.turnout.ledger.internal;

import static java.math.BigDecimal.ZERO;

import dev.turnout.ledger.internal.Standing.Balance;
import dev.turnout.ledger.internal.Standing.Fit;
import dev.turnout.ledger.internal.Standing.Reading;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * The rows that some entries touch: read at once, changed in memory, and written at once, so that a transaction takes
 * the same few statements however many calls it serves. Whoever changes them holds their accounts' locks.
 */
final class Books {
    /** How long a reservation outlives the last word from its process. */
    static final Duration LEASE = Duration.ofSeconds(15);

    private static final String PUT_METER = """
            INSERT INTO meters (id, spent, reserved, expires_ms) VALUES (?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE
            SET spent = excluded.spent, reserved = excluded.reserved, expires_ms = excluded.expires_ms""";

    private static final String PUT_RESERVATION = """
            INSERT INTO reservations (id, account, amount, meters, lease_ms, orphaned_ms) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET lease_ms = excluded.lease_ms, orphaned_ms = excluded.orphaned_ms""";

    private record Account(BigDecimal creditGranted, boolean keepGoing) {
        static final Account NEW = new Account(ZERO, false);
    }

    private record Meter(BigDecimal spent, BigDecimal reserved, long expiresMs) {
        static final Meter NEW = new Meter(ZERO, ZERO, 0);
    }

    private record Held(
            String account,
            BigDecimal amount,
            List<String> meters,
            long leaseMs,
            @Nullable Long orphanedMs) {
        Held with(long leaseMs, @Nullable Long orphanedMs) {
            return new Held(account, amount, meters, leaseMs, orphanedMs);
        }
    }

    private final Handle handle;
    private final long now;
    private final Map<String, Account> accounts;
    private final Map<String, Held> reservations;
    private final Map<String, Meter> meters;
    private final Set<String> changedMeters = new HashSet<>();
    private final Set<String> changedReservations = new HashSet<>();

    /** Reads what is needed to judge calls on these meters, and to change these reservations. */
    Books(Handle handle, long now, Collection<Meters> asked, Collection<String> reservationIds) {
        this.handle = handle;
        this.now = now;
        accounts = read(
                "SELECT name, credit_granted, keep_going FROM accounts WHERE name",
                asked.stream().map(Meters::account),
                row -> new Account(new BigDecimal(row.getString(2)), row.getInt(3) != 0));
        reservations = read(
                "SELECT id, account, amount, meters, lease_ms, orphaned_ms FROM reservations WHERE id",
                reservationIds.stream(),
                row -> new Held(
                        row.getString(2),
                        new BigDecimal(row.getString(3)),
                        row.getString(4).lines().toList(),
                        row.getLong(5),
                        row.getObject(6) == null ? null : Long.valueOf(row.getLong(6))));
        meters = read(
                "SELECT id, spent, reserved, expires_ms FROM meters WHERE id",
                Stream.concat(
                        asked.stream().flatMap(Meters::ids),
                        reservations.values().stream().flatMap(held -> held.meters().stream())),
                row -> new Meter(new BigDecimal(row.getString(2)), new BigDecimal(row.getString(3)), row.getLong(4)));
    }

    Standing standing(Meters of) {
        Account account = accounts.getOrDefault(of.account(), Account.NEW);
        List<Reading> readings = of.ofAllowances().stream()
                .map(each ->
                        new Reading(each.allowance(), balance(each.allowance().usd(), each.place()), each.resetsAt()))
                .toList();
        return new Standing(readings, balance(account.creditGranted(), of.credit()), account.keepGoing());
    }

    /** Reserves the amount if it fits, and returns the standing from before. */
    Standing reserve(Entry.Reserve entry) {
        Standing standing = standing(entry.meters());
        if (standing.fit(entry.amount(), entry.topTier()) instanceof Fit.Paid paid) {
            List<Meters.Place> places = entry.meters().charged(entry.topTier(), paid.fromCredit());
            for (Meters.Place place : places) {
                Meter old = meters.getOrDefault(place.id(), Meter.NEW);
                meters.put(place.id(), new Meter(old.spent(), old.reserved(), place.expiresMs()));
            }
            List<String> ids = places.stream().map(Meters.Place::id).toList();
            Held held = new Held(entry.account(), entry.amount(), ids, now + LEASE.toMillis(), null);
            move(held, ZERO, held.amount());
            put(entry.reservation(), held);
        }
        return standing;
    }

    void settle(String id, BigDecimal cost) {
        Held held = reservations.remove(id);
        if (held == null) {
            return;
        }
        changedReservations.add(id);
        if (held.orphanedMs() == null) {
            move(held, cost, held.amount().negate());
        } else {
            move(held, cost.subtract(held.amount()), ZERO);
        }
    }

    void renew(String id) {
        Held held = reservations.get(id);
        if (held != null) {
            put(id, held.with(now + LEASE.toMillis(), held.orphanedMs()));
        }
    }

    void orphan(String id) {
        Held held = reservations.get(id);
        if (held != null && held.orphanedMs() == null && held.leaseMs() <= now) {
            move(held, held.amount(), held.amount().negate());
            put(id, held.with(held.leaseMs(), now));
        }
    }

    void write() {
        PreparedBatch meterRows = handle.prepareBatch(PUT_METER);
        meters.forEach((id, meter) -> {
            if (changedMeters.contains(id)) {
                meterRows.add(id, Sql.dollars(meter.spent()), Sql.dollars(meter.reserved()), meter.expiresMs());
            }
        });
        PreparedBatch open = handle.prepareBatch(PUT_RESERVATION);
        PreparedBatch ended = handle.prepareBatch("DELETE FROM reservations WHERE id = ?");
        for (String id : changedReservations) {
            Held held = reservations.get(id);
            if (held == null) {
                ended.bind(0, id).add();
            } else {
                open.bind(0, id)
                        .bind(1, held.account())
                        .bind(2, Sql.dollars(held.amount()))
                        .bind(3, String.join("\n", held.meters()))
                        .bind(4, held.leaseMs())
                        .bind(5, held.orphanedMs())
                        .add();
            }
        }
        Stream.of(meterRows, open, ended).filter(batch -> batch.size() > 0).forEach(PreparedBatch::execute);
    }

    private Balance balance(BigDecimal limit, Meters.Place place) {
        Meter meter = meters.getOrDefault(place.id(), Meter.NEW);
        return new Balance(limit, meter.spent(), meter.reserved());
    }

    private void move(Held held, BigDecimal moreSpent, BigDecimal moreReserved) {
        for (String id : held.meters()) {
            // A meter is absent only when its window is long past.
            meters.computeIfPresent(
                    id,
                    (unused, old) ->
                            new Meter(old.spent().add(moreSpent), old.reserved().add(moreReserved), old.expiresMs()));
            changedMeters.add(id);
        }
    }

    private void put(String id, Held held) {
        reservations.put(id, held);
        changedReservations.add(id);
    }

    private interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** The rows with these ids, by their first column. */
    private <T> Map<String, T> read(String query, Stream<String> ids, RowMapper<T> mapper) {
        Map<String, T> rows = new HashMap<>();
        HotStatements.of(handle)
                .selectIn(query, ids.distinct().toList(), row -> rows.put(row.getString(1), mapper.map(row)));
        return rows;
    }
}
