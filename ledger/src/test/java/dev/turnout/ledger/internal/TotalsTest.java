package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.ledger.internal.Sums.Count;
import dev.turnout.ledger.internal.Sums.Money;
import dev.turnout.ledger.internal.Totals.Scope;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TotalsTest extends OnBothStores {
    private static Receipt.Attempt call(Receipt.Purpose purpose, BigDecimal usd) {
        return new Receipt.Attempt(
                purpose,
                "target",
                "p",
                "m\0" + purpose,
                200,
                1,
                Usage.of(10, 1),
                usd,
                null,
                null,
                null,
                null,
                List.of());
    }

    private static Receipt receipt(
            String id,
            Instant time,
            String route,
            String key,
            String session,
            String parent,
            String label,
            List<Decision> decisions,
            List<Receipt.Attempt> calls) {
        return new Receipt(
                1,
                id,
                time,
                key,
                session,
                null,
                parent,
                route,
                "b",
                Receipt.Result.ANSWERED,
                true,
                label,
                "p",
                "m",
                null,
                "normal",
                false,
                decisions,
                calls,
                List.of(),
                BigDecimal.TEN,
                BigDecimal.TEN,
                BigDecimal.ONE,
                null,
                null,
                null,
                null,
                null);
    }

    private Receipt turn(String id, String parent, String usd) {
        return receipt(
                id,
                now,
                "auto",
                null,
                "s",
                parent,
                "weak",
                List.of(),
                List.of(call(Receipt.Purpose.ANSWER, new BigDecimal(usd))));
    }

    private Receipt task(String id, String parent, String option) {
        return receipt(id, now, "delegate_task", null, "s", parent, option, List.of(), List.of());
    }

    private Receipt random(Random random, String id) {
        List<Receipt.Attempt> calls = new ArrayList<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            calls.add(call(
                    List.of(Receipt.Purpose.values()).get(random.nextInt(4)),
                    random.nextInt(9) == 0 ? null : BigDecimal.valueOf(random.nextLong(1L << 50), 16)));
        }
        List<Decision> decisions =
                List.of(new Decision("strong", "why " + id, random.nextInt(4) == 0 ? "escalated" : null, null));
        return receipt(
                id,
                someTime(random),
                "r" + random.nextInt(2),
                "k" + random.nextInt(2),
                "s" + random.nextInt(12),
                null,
                "weak",
                decisions,
                calls);
    }

    private Instant someTime(Random random) {
        return now.minusMillis(
                random.nextLong(Duration.ofDays(random.nextBoolean() ? 50 : 1).toMillis()));
    }

    @Test
    void sumsEqualTheReceiptsThroughRewritesAndRetention() {
        Random random = new Random(7);
        List<Ledger> processes = List.of(open(), open());
        Map<String, Receipt> stored = new HashMap<>();
        for (int round = 0; round < 6; round++) {
            Receipts receipts = processes.get(round % 2).receipts();
            for (int i = 0; i < 150; i++) {
                Receipt receipt = random(random, "r" + random.nextInt(600));
                stored.put(receipt.id(), receipt);
                receipts.record(receipt);
            }
            receipts.flush();
        }
        Ledger ledger = processes.getFirst();
        for (Duration kept : List.of(Duration.ofDays(99), Duration.ofHours(9), Duration.ZERO)) {
            ledger.keepReceiptsFor(kept);
            ledger.sweep();
            stored.values().removeIf(receipt -> receipt.time().isBefore(now.minus(kept)));
            check(ledger.totals(), Scope.ALL, stored.values());
            for (int i = 0; i < 12; i++) {
                Scope scope = new Scope(
                        someTime(random),
                        i % 3 == 0 ? null : someTime(random),
                        i % 2 == 0 ? "r0" : null,
                        i % 4 == 0 ? "k1" : null);
                check(ledger.totals(), scope, stored.values());
            }
        }
        for (String table : List.of("heads", "period_sums", "session_sums", "incidents")) {
            int rows = database()
                    .read(handle -> handle.select("SELECT count(*) FROM " + table)
                            .mapTo(int.class)
                            .one());
            assertThat(rows).as(table).isZero();
        }
    }

    private static void check(Totals totals, Scope scope, Collection<Receipt> all) {
        List<Receipt> wanted = all.stream()
                .filter(each -> each.time().toEpochMilli() >= scope.start()
                        && each.time().toEpochMilli() < scope.end())
                .filter(each -> scope.route() == null || scope.route().equals(each.routeId()))
                .filter(each -> scope.key() == null || scope.key().equals(each.key()))
                .toList();
        Sums sums = totals.byHead(scope).stream().map(Map.Entry::getValue).reduce(Sums.NONE, Sums::plus);
        assertThat(sums.count(Count.TURNS)).isEqualTo(wanted.size());
        assertThat(sums.usd(Money.COST)).isEqualByComparingTo(cost(wanted));

        Totals.Series series = totals.overTime(scope);
        long step = series.step().toMillis();
        Map<Long, List<Receipt>> byStep = wanted.stream()
                .collect(Collectors.groupingBy(
                        each -> each.time().toEpochMilli() / step * step, TreeMap::new, Collectors.toList()));
        assertThat(series.steps()).map(each -> each.start().toEpochMilli()).containsExactlyElementsOf(byStep.keySet());
        assertThat(series.steps())
                .map(Totals.Step::cost)
                .containsExactlyElementsOf(
                        byStep.values().stream().map(TotalsTest::cost).toList());

        List<BigDecimal> bySession = wanted.stream().collect(Collectors.groupingBy(Receipt::session)).values().stream()
                .map(TotalsTest::cost)
                .sorted()
                .toList()
                .reversed();
        assertThat(totals.bySession(scope, 3))
                .map(each -> each.getValue().usd(Money.COST))
                .containsExactlyElementsOf(bySession.stream().limit(3).toList());

        List<String> escalated = wanted.stream()
                .filter(each -> each.decisions().getFirst().source() != null)
                .map(each -> "why " + each.id())
                .toList();
        assertThat(totals.reasons(scope, Incident.ESCALATION, 1000))
                .map(Totals.Reason::text)
                .containsExactlyInAnyOrderElementsOf(escalated);
        assertThat(sums.count(Count.ESCALATIONS)).isEqualTo(escalated.size());
    }

    private static BigDecimal cost(List<Receipt> receipts) {
        return receipts.stream()
                .flatMap(receipt -> receipt.calls().stream())
                .filter(call -> call.costUsd() != null)
                .map(Receipt.Attempt::costUsd)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .stripTrailingZeros();
    }

    @Test
    void aTasksTurnsCountOnceUnderItsOptionWheneverTheyAreWritten() {
        Ledger ledger = open();
        ReceiptTable table = new ReceiptTable(database(), clock);
        table.putAll(List.of(turn("early", "task", "1"), turn("rewritten", "task", "9"), turn("own", null, "0.5")));
        assertThat(byOption(ledger)).isEqualTo(Map.of("(task not ended)", "10", "", "0.5"));

        table.putAll(List.of(turn("nested", "sub", "0.25"), task("sub", "task", "review")));
        List<Receipt> ending = List.of(turn("rewritten", "task", "2"), task("task", null, "fast"));
        table.putAll(ending);
        table.putAll(ending);
        table.putAll(List.of(turn("late", "task", "4")));

        assertThat(byOption(ledger)).isEqualTo(Map.of("fast", "7", "review", "0.25", "", "0.5"));
        Sums session = ledger.totals().bySession(Scope.ALL, 1).getFirst().getValue();
        assertThat(session.usd(Money.COST)).isEqualByComparingTo("7.75");
        assertThat(List.of(session.count(Count.TASKS), session.count(Count.TURNS)))
                .containsExactly(2L, 5L);
    }

    private static Map<String, String> byOption(Ledger ledger) {
        Map<String, Sums> sums = new HashMap<>();
        ledger.totals()
                .byHead(Scope.ALL)
                .forEach(entry -> sums.merge(entry.getKey().option(), entry.getValue(), Sums::plus));
        return sums.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> entry.getValue().usd(Money.COST).toPlainString()));
    }

    @Test
    void anAbsurdCostIsUnknownAndBlocksNoReceipt() {
        Ledger ledger = open();
        List.of(turn("a", null, "9e9"), turn("b", null, "9e40"), turn("c", null, "1"))
                .forEach(ledger.receipts()::record);

        Sums sums = ledger.totals().bySession(Scope.ALL, 1).getFirst().getValue();
        assertThat(sums.usd(Money.COST)).isEqualByComparingTo("1");
        assertThat(sums.count(Count.UNPRICED_CALLS)).isEqualTo(2);
    }
}
