package dev.turnout.bench.report;

import dev.turnout.lab.internal.present.HtmlPage;
import dev.turnout.lab.internal.report.Grouping;
import dev.turnout.lab.internal.report.Report;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * Times the report over many receipts: {@code STORE [RECEIPTS [DAYS [TURNS_PER_SESSION]]]}. An empty store is filled
 * first, with the traffic of 20 keys on 3 routes; a full one is only read.
 */
public final class MillionReceipts {
    /** When the traffic ends. */
    public static final Instant END = Instant.parse("2026-10-01T00:00:00Z");

    private MillionReceipts() {}

    public static void main(String[] arguments) {
        int count = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1_000_000;
        Duration period = Duration.ofDays(arguments.length > 2 ? Integer.parseInt(arguments[2]) : 90);
        int turnsPerSession = arguments.length > 3 ? Integer.parseInt(arguments[3]) : 10;
        try (Ledger ledger = Ledger.open(arguments[0], InstantSource.system())) {
            if (ledger.receipts().end() == 0) {
                fill(ledger, count, period, turnsPerSession);
            }
            for (Grouping by : Grouping.values()) {
                time(ledger, "by " + by.word(), Totals.Scope.ALL, by);
            }
            Instant since = END.minus(period.dividedBy(3)).plusSeconds(4321);
            time(ledger, "the last third", new Totals.Scope(since, null, null, null), Grouping.ROUTE);
            time(ledger, "one route and key", new Totals.Scope(since, null, "route-1", "key-7"), Grouping.ROUTE);
            time(ledger, "the same, by session", new Totals.Scope(since, null, "route-1", "key-7"), Grouping.SESSION);
        }
    }

    /** Gives an empty store the usual million. */
    public static void fillIfEmpty(String store) {
        try (Ledger ledger = Ledger.open(store, InstantSource.system())) {
            if (ledger.receipts().end() == 0) {
                fill(ledger, 1_000_000, Duration.ofDays(90), 10);
            }
        }
    }

    private static void time(Ledger ledger, String name, Totals.Scope scope, Grouping by) {
        long[] millis = new long[3];
        long turns = 0;
        int size = 0;
        for (int i = 0; i < millis.length; i++) {
            long start = System.nanoTime();
            Report report = Report.read(ledger.totals(), scope, by, 20);
            size = HtmlPage.of(report.finding()).length();
            millis[i] = (System.nanoTime() - start) / 1_000_000;
            turns = report.total().count(Sums.Count.TURNS);
        }
        System.out.printf(
                "%-22s %,10d turns  %s ms  (a page of %,d bytes)%n", name, turns, Arrays.toString(millis), size);
    }

    private static void fill(Ledger ledger, int count, Duration period, int turnsPerSession) {
        Random random = new Random(1);
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            Instant time = END.minus(period).plusMillis(period.toMillis() * i / count);
            // Twenty sessions are open at a time.
            long session = new Random(i / (20L * turnsPerSession) * 20 + i % 20).nextLong() >>> 1;
            ledger.receipts().awaitRoom();
            ledger.receipts().record(receipt(random, time, session));
        }
        while (ledger.receipts().queued() > 200) {
            LockSupport.parkNanos(1_000_000);
        }
        ledger.receipts().flush();
        System.out.printf("stored %,d receipts at %,.0f a second%n", count, count * 1e9 / (System.nanoTime() - start));
    }

    private static Receipt receipt(Random random, Instant time, long session) {
        boolean escalated = random.nextInt(14) == 0;
        String served = escalated ? "strong" : "weak";
        List<Receipt.Attempt> calls = new ArrayList<>(List.of(
                call(escalated ? Receipt.Purpose.DISCARDED : Receipt.Purpose.ANSWER, "weak", 1, random),
                call(Receipt.Purpose.JUDGE, "judge", 1, random)));
        if (escalated) {
            calls.add(call(Receipt.Purpose.ANSWER, "strong", 16, random));
        }
        BigDecimal cost = calls.stream().map(Receipt.Attempt::costUsd).reduce(BigDecimal.ZERO, BigDecimal::add);
        Receipt.Attempt answer = escalated ? calls.getLast() : calls.getFirst();
        BigDecimal price = Objects.requireNonNull(answer.costUsd());
        return new Receipt(
                Receipt.VERSION,
                "rcpt_" + Long.toHexString(time.toEpochMilli()) + Long.toHexString(random.nextLong()),
                time,
                "key-" + session % 20,
                Long.toHexString(session),
                null,
                null,
                "route-" + session % 3,
                "escalation",
                Receipt.Result.ANSWERED,
                true,
                served,
                "provider",
                served + "-model",
                null,
                "normal",
                false,
                List.of(new Decision(
                        served, "reason " + random.nextInt(500), escalated ? "escalated" : "cleared", Map.of())),
                calls,
                List.of(),
                cost,
                cost,
                escalated ? price : price.multiply(BigDecimal.valueOf(16)),
                null,
                null,
                null,
                null,
                null);
    }

    private static Receipt.Attempt call(Receipt.Purpose purpose, String label, int price, Random random) {
        Usage usage = new Usage(random.nextInt(2000), random.nextInt(30_000), 0, 0, random.nextInt(500), 0);
        BigDecimal cost = BigDecimal.valueOf(price * (usage.input() * 10 + usage.cacheRead() + usage.output() * 40), 8);
        return new Receipt.Attempt(
                purpose,
                label,
                "provider",
                label + "-model",
                200,
                800,
                usage,
                cost,
                Receipt.CostSource.CONFIG,
                null,
                null,
                null,
                List.of());
    }
}
