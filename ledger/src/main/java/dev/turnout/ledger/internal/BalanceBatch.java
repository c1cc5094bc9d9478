package dev.turnout.ledger.internal;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import dev.turnout.ledger.internal.KeyStatus.Balance;
import dev.turnout.ledger.internal.KeyStatus.Fit;
import dev.turnout.ledger.internal.KeyStatus.Reading;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The rows that some entries touch: read at once, changed in memory, and written at once, so that a transaction takes
 * the same few statements however many calls it serves. Whoever changes them holds their accounts' locks.
 */
final class BalanceBatch {
    /** How long a reservation outlives the last word from its process. */
    static final Duration LEASE = Duration.ofSeconds(15);

    private static final String PUT_METER = """
            INSERT INTO meters (id, spent, reserved, expires_ms, estimated) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE
            SET spent = excluded.spent, reserved = excluded.reserved, expires_ms = excluded.expires_ms,
                estimated = excluded.estimated""";

    private static final String PUT_RESERVATION = """
            INSERT INTO reservations (id, account, amount, meters, lease_ms, orphaned_ms, credit) VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET lease_ms = excluded.lease_ms, orphaned_ms = excluded.orphaned_ms,
                amount = excluded.amount, credit = excluded.credit""";

    private record Account(BigDecimal creditGranted, boolean keepGoing) {
        static final Account NEW = new Account(ZERO, false);
    }

    private record Meter(BigDecimal spent, BigDecimal estimated, BigDecimal reserved, long expiresMs) {
        static final Meter NEW = new Meter(ZERO, ZERO, ZERO, 0);
    }

    /** A reservation. Its included part is held on these meters, and the rest on its account's credit. */
    private record Held(
            String account,
            Fit.Paid amounts,
            List<String> meters,
            long leaseMs,
            @Nullable Long orphanedMs) {
        Held with(long leaseMs, @Nullable Long orphanedMs) {
            return new Held(account, amounts, meters, leaseMs, orphanedMs);
        }

        Stream<String> meterIds() {
            return Stream.concat(meters.stream(), Stream.of(AllowanceMeters.creditOf(account)));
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
    BalanceBatch(Handle handle, long now, Collection<AllowanceMeters> asked, Collection<String> reservationIds) {
        this.handle = handle;
        this.now = now;
        accounts = read(
                "SELECT name, credit_granted, keep_going FROM accounts WHERE name",
                asked.stream().map(AllowanceMeters::account),
                row -> new Account(new BigDecimal(row.getString(2)), row.getInt(3) != 0));
        reservations = read(
                "SELECT id, account, amount, meters, lease_ms, orphaned_ms, credit FROM reservations WHERE id",
                reservationIds.stream(),
                row -> new Held(
                        row.getString(2),
                        new Fit.Paid(new BigDecimal(row.getString(3)), new BigDecimal(row.getString(7))),
                        row.getString(4).lines().toList(),
                        row.getLong(5),
                        row.getObject(6) == null ? null : Long.valueOf(row.getLong(6))));
        meters = read(
                "SELECT id, spent, reserved, expires_ms, estimated FROM meters WHERE id",
                Stream.concat(
                        asked.stream().flatMap(AllowanceMeters::ids),
                        reservations.values().stream().flatMap(Held::meterIds)),
                row -> new Meter(
                        new BigDecimal(row.getString(2)),
                        new BigDecimal(row.getString(5)),
                        new BigDecimal(row.getString(3)),
                        row.getLong(4)));
    }

    KeyStatus standing(AllowanceMeters of) {
        Account account = accounts.getOrDefault(of.account(), Account.NEW);
        List<Reading> readings = of.ofAllowances().stream()
                .map(each ->
                        new Reading(each.allowance(), balance(each.allowance().usd(), each.place()), each.resetsAt()))
                .toList();
        return new KeyStatus(readings, balance(account.creditGranted(), of.credit()), account.keepGoing());
    }

    /** Reserves what can be granted, and returns the standing from before. */
    KeyStatus reserve(ReservationChange.Reserve entry) {
        KeyStatus standing = standing(entry.meters());
        if (standing.fit(entry.demand(), entry.topTier()) instanceof Fit.Paid paid) {
            List<AllowanceMeters.Place> places = entry.meters().charged(entry.topTier());
            places.forEach(this::open);
            open(entry.meters().credit());
            Held held = new Held(
                    entry.account(),
                    paid,
                    places.stream().map(AllowanceMeters.Place::id).toList(),
                    now + LEASE.toMillis(),
                    null);
            hold(held, ONE);
            put(entry.reservation(), held);
        }
        return standing;
    }

    /** Credit is given back first. */
    void shrink(String id, BigDecimal amount) {
        Held held = reservations.get(id);
        if (held != null
                && held.orphanedMs() == null
                && amount.compareTo(held.amounts().amount()) < 0) {
            BigDecimal credit = held.amounts().creditFor(amount);
            Held smaller = new Held(
                    held.account(), new Fit.Paid(amount.subtract(credit), credit), held.meters(), held.leaseMs(), null);
            hold(held, ONE.negate());
            hold(smaller, ONE);
            put(id, smaller);
        }
    }

    void settle(String id, BigDecimal cost, boolean estimate) {
        Held held = reservations.remove(id);
        if (held == null) {
            return;
        }
        changedReservations.add(id);
        if (held.orphanedMs() == null) {
            hold(held, ONE.negate());
        } else {
            charge(held, held.amounts().amount(), true, ONE.negate());
        }
        charge(held, cost, estimate, ONE);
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
            hold(held, ONE.negate());
            charge(held, held.amounts().amount(), true, ONE);
            put(id, held.with(held.leaseMs(), now));
        }
    }

    void write() {
        List<List<?>> meterRows = new ArrayList<>();
        meters.forEach((id, meter) -> {
            if (changedMeters.contains(id)) {
                meterRows.add(List.of(
                        id,
                        Sql.dollars(meter.spent()),
                        Sql.dollars(meter.reserved()),
                        meter.expiresMs(),
                        Sql.dollars(meter.estimated())));
            }
        });
        List<List<@Nullable Object>> open = new ArrayList<>();
        List<String> ended = new ArrayList<>();
        for (String id : changedReservations) {
            Held held = reservations.get(id);
            if (held == null) {
                ended.add(id);
            } else {
                open.add(Arrays.<@Nullable Object>asList(
                        id,
                        held.account(),
                        Sql.dollars(held.amounts().included()),
                        String.join("\n", held.meters()),
                        held.leaseMs(),
                        held.orphanedMs(),
                        Sql.dollars(held.amounts().credit())));
            }
        }
        HotStatements statements = HotStatements.of(handle);
        statements.executeForEach(PUT_METER, meterRows);
        statements.executeForEach(PUT_RESERVATION, open);
        statements.updateIn("DELETE FROM reservations WHERE id", ended);
    }

    private Balance balance(BigDecimal limit, AllowanceMeters.Place place) {
        Meter meter = meters.getOrDefault(place.id(), Meter.NEW);
        return new Balance(limit, meter.spent(), meter.estimated(), meter.reserved());
    }

    private void open(AllowanceMeters.Place place) {
        Meter old = meters.getOrDefault(place.id(), Meter.NEW);
        meters.put(place.id(), new Meter(old.spent(), old.estimated(), old.reserved(), place.expiresMs()));
    }

    /** Adds a reservation to its meters, or with a sign of -1 takes it off. */
    private void hold(Held held, BigDecimal sign) {
        held.meters()
                .forEach(id -> add(id, ZERO, false, held.amounts().included().multiply(sign)));
        if (held.amounts().credit().signum() > 0) {
            add(
                    AllowanceMeters.creditOf(held.account()),
                    ZERO,
                    false,
                    held.amounts().credit().multiply(sign));
        }
    }

    /** The same for a cost. */
    private void charge(Held held, BigDecimal cost, boolean estimate, BigDecimal sign) {
        BigDecimal credit = held.amounts().creditFor(cost);
        held.meters().forEach(id -> add(id, cost.subtract(credit).multiply(sign), estimate, ZERO));
        if (credit.signum() > 0) {
            add(AllowanceMeters.creditOf(held.account()), credit.multiply(sign), estimate, ZERO);
        }
    }

    private void add(String id, BigDecimal spent, boolean estimate, BigDecimal reserved) {
        // A meter is absent only when its window is long past.
        meters.computeIfPresent(
                id,
                (unused, old) -> new Meter(
                        old.spent().add(spent),
                        // An orphan of an earlier release was not counted as an estimate.
                        estimate ? old.estimated().add(spent).max(ZERO) : old.estimated(),
                        old.reserved().add(reserved),
                        old.expiresMs()));
        changedMeters.add(id);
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
