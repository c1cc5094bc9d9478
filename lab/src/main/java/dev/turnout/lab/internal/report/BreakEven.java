package dev.turnout.lab.internal.report;

import static dev.turnout.lab.internal.present.Figures.dollars;
import static dev.turnout.lab.internal.present.Figures.percent;

import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How much work must go to the cheap model to pay for the judge. The three costs are for the same work, done whole. */
public record BreakEven(BigDecimal judge, BigDecimal strong, BigDecimal weak) {
    static final String CAVEAT = "Clearing the line shows only that the judge is paid for. It does not show that the"
            + " router's choices are good, nor that it beats the cheap model alone: `turnout eval` measures that.";

    /** Null where the cheap model is no cheaper. It may be above 1. */
    public @Nullable Double minOffload() {
        return gap().signum() > 0 ? judge.divide(gap(), MathContext.DECIMAL64).doubleValue() : null;
    }

    public boolean canPay() {
        return judge.compareTo(gap()) < 0;
    }

    public ObjectNode json() {
        return Json.object()
                .put("min_offload", minOffload())
                .put("can_pay", canPay())
                .put("judge_usd", judge)
                .put("strong_usd", strong)
                .put("weak_usd", weak);
    }

    public Finding finding() {
        FindingTable table = new FindingTable(
                "",
                List.of(FindingTable.words(""), FindingTable.figures("")),
                List.of(
                        List.of("Judge (J)", dollars(judge)),
                        List.of("Strong model alone (S)", dollars(strong)),
                        List.of("Cheap model alone (W)", dollars(weak)),
                        List.of("Minimum offload, J / (S - W)", percent(minOffload()))));
        return new Finding("Break-even", List.of(table, chart(List.of())), List.of(verdict(), CAVEAT));
    }

    String verdict() {
        if (canPay()) {
            return judge.signum() == 0
                    ? "The judge costs nothing, so any work that goes to the cheap model saves money."
                    : "Routing can pay: the judge is covered once more than %s of the work goes to the cheap model."
                            .formatted(percent(minOffload()));
        }
        String cause = gap().signum() > 0
                ? "it would take an offload of %s to cover the judge".formatted(percent(minOffload()))
                : "there is no price gap, since the cheap model costs no less than the strong one";
        String limit = judge.compareTo(strong) < 0
                ? ""
                : ", but this judge costs as much as the strong model, so it would have to be cheaper too";
        return "Routing cannot pay: %s. No judge setting can help. A self-hosted cheap model would reopen the gap%s."
                .formatted(cause, limit);
    }

    Chart chart(List<Chart.Point> actual) {
        List<Chart.Series> series = new ArrayList<>(List.of(
                line("routed, with the judge", strong.add(judge), weak.add(judge)),
                line("strong model alone", strong, strong)));
        Double least = minOffload();
        if (least != null && least <= 1) {
            series.add(new Chart.Series("break-even", false, List.of(Chart.Point.at(least, strong.doubleValue()))));
        }
        if (!actual.isEmpty()) {
            series.add(new Chart.Series("your traffic", false, actual));
        }
        return new Chart(
                "Cost against offload",
                new Chart.Axis("share of the work done by the cheap model", AxisUnit.SHARE, true),
                new Chart.Axis("cost", AxisUnit.USD, true),
                series);
    }

    private static Chart.Series line(String name, BigDecimal atNone, BigDecimal atAll) {
        return new Chart.Series(
                name, true, List.of(Chart.Point.at(0, atNone.doubleValue()), Chart.Point.at(1, atAll.doubleValue())));
    }

    private BigDecimal gap() {
        return strong.subtract(weak);
    }
}
