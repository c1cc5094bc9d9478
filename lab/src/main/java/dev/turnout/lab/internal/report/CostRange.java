package dev.turnout.lab.internal.report;

import static dev.turnout.lab.internal.present.Figures.dollars;

import dev.turnout.ledger.internal.Sums.Money;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the same traffic may cost another time. The period is cut into a few stretches of about equal numbers of turns,
 * which stand for repeated runs, and all turns are priced at the cheapest stretch's rate and at the dearest's.
 *
 * @param stretches 1 where the period cannot be cut. The range then runs from no turn escalating to all
 */
public record CostRange(BigDecimal low, BigDecimal high, int stretches) {
    private static final int MOST_STRETCHES = 5;

    static CostRange of(Group total, Totals.Series series, Offload offload) {
        List<BigDecimal> costs = atEachRate(series.steps());
        int stretches = Math.max(1, costs.size());
        costs.add(total.knownCost());
        if (stretches == 1) {
            offload.all().line().ifPresent(line -> {
                BigDecimal rest = total.knownCost()
                        .subtract(offload.all().sums().usd(Money.COMPARED_COST))
                        .add(line.judge());
                costs.add(rest.add(line.weak()));
                costs.add(rest.add(line.strong()));
            });
        }
        return new CostRange(Collections.min(costs), Collections.max(costs), stretches);
    }

    private static List<BigDecimal> atEachRate(List<Totals.Step> steps) {
        long turns = steps.stream().mapToLong(Totals.Step::turns).sum();
        Map<Long, List<Totals.Step>> stretches = new TreeMap<>();
        long before = 0;
        for (Totals.Step step : steps) {
            long stretch = (2 * before + step.turns()) * MOST_STRETCHES / Math.max(1, 2 * turns);
            stretches.computeIfAbsent(stretch, unused -> new ArrayList<>()).add(step);
            before += step.turns();
        }
        List<BigDecimal> costs = new ArrayList<>();
        for (List<Totals.Step> stretch : stretches.values()) {
            long own = stretch.stream().mapToLong(Totals.Step::turns).sum();
            // The rate of a handful of turns says little about the whole.
            if (own > 0 && own * 2 * MOST_STRETCHES >= turns) {
                BigDecimal cost = stretch.stream().map(Totals.Step::cost).reduce(BigDecimal.ZERO, BigDecimal::add);
                costs.add(cost.multiply(BigDecimal.valueOf(turns))
                        .divide(BigDecimal.valueOf(own), 12, RoundingMode.HALF_UP)
                        .stripTrailingZeros());
            }
        }
        return costs.size() > 1 ? costs : new ArrayList<>();
    }

    ObjectNode json() {
        return Json.object()
                .put("low_usd", low)
                .put("high_usd", high)
                .put("method", stretches > 1 ? "observed" : "bounds");
    }

    String advice() {
        if (low.compareTo(high) == 0 && stretches == 1) {
            return "This period is too short to show the range of its cost. Budget at the top of a longer period's.";
        }
        String basis = stretches > 1
                ? "at the cheapest and the dearest rate of " + stretches + " stretches of this period"
                : "with every turn on the cheap model and with every turn on the strong one (a longer period gives a narrower range)";
        return "The same traffic would cost from %s to %s, %s. Budget at the top of the range: %s."
                .formatted(dollars(low), dollars(high), basis, dollars(high));
    }
}
