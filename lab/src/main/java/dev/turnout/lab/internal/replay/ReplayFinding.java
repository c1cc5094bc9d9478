package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A replay's tables and plots. */
record ReplayFinding(ReplayResults results) {
    Finding finding(List<String> notes, Conclusion conclusion) {
        List<FindingBlock> blocks = new ArrayList<>();
        blocks.add(
                new FindingBlock.Note(Figures.count(results.tasks(), "task") + " of " + results.recording() + ". Weak: "
                        + results.weak() + ". Strong: " + results.strong() + ". Route: " + results.routeId()
                        + (results.routeId().equals(results.backend()) ? "." : " (" + results.backend() + ").")));
        blocks.add(policies());
        if (results.scored()) {
            blocks.add(gaps());
            blocks.add(plot(
                    "Cost against score",
                    results.policies().stream().map(this::alone).toList()));
        }
        blocks.add(switches());
        blocks.add(decisions());
        ReplayResults.Swept sweep = results.sweep();
        if (sweep != null) {
            blocks.add(sweep(sweep));
            blocks.add(sweepPlot(sweep));
        }
        blocks.removeIf(
                block -> (block instanceof FindingTable table && table.rows().isEmpty())
                        || (block instanceof Chart chart
                                && chart.series().stream()
                                        .allMatch(series -> series.points().isEmpty())));
        notes.forEach(note -> blocks.add(new FindingBlock.Note(note)));
        return new Finding(
                "Replay: route " + results.routeId() + " on " + results.recording(), blocks, conclusion.paragraphs());
    }

    private FindingTable policies() {
        return table(
                "Policies",
                List.of("Policy", "Score", "95% interval", "Cost a task", "95% interval", "Strong share"),
                results.policies().stream()
                        .map(policy -> List.of(
                                ReplayFormat.name(policy),
                                ReplayFormat.points(policy.score()),
                                ReplayFormat.points(policy.scoreInterval()),
                                ReplayFormat.cost(policy),
                                ReplayFormat.dollars(policy.costInterval()),
                                Figures.percent(policy.strongShare()))));
    }

    private FindingTable gaps() {
        return table(
                "Gaps in points, paired by task (* more than chance)",
                List.of("Policy", "To weak", "To strong", "To random"),
                results.policies().stream()
                        .filter(policy -> policy.vsWeak() != null)
                        .map(policy -> List.of(
                                ReplayFormat.name(policy),
                                gap(policy.vsWeak()),
                                gap(policy.vsStrong()),
                                gap(policy.vsRandom()))));
    }

    private FindingTable switches() {
        return table(
                "Bounds for tasks that switch model",
                List.of("Policy", "Tasks", "Pessimistic", "Hopeful", "Lost cache a task"),
                results.policies().stream()
                        .filter(policy -> policy.switchedTasks() > 0 && !results.live())
                        .map(policy -> List.of(
                                ReplayFormat.name(policy),
                                Figures.decimal(policy.switchedTasks(), 0),
                                extreme(policy.pessimistic()),
                                extreme(policy.hopeful()),
                                ReplayFormat.dollars(policy.lostCacheUsdPerTask()))));
    }

    private FindingTable decisions() {
        return new FindingTable(
                "Decisions",
                List.of(
                        FindingTable.words("Policy"),
                        FindingTable.words("Model"),
                        FindingTable.words("Rule"),
                        FindingTable.figures("Turns")),
                results.policies().stream()
                        .filter(policy -> List.of(Policy.ROUTE, Policy.RECORDED).contains(policy.name()))
                        .flatMap(policy -> policy.decisions().stream()
                                .map(turns -> List.of(
                                        ReplayFormat.name(policy),
                                        turns.model(),
                                        Objects.requireNonNullElse(turns.rule(), Figures.NONE),
                                        Figures.count(Math.round(turns.turns())))))
                        .toList());
    }

    private FindingTable sweep(ReplayResults.Swept sweep) {
        return table(
                "Sweep of " + sweep.key(),
                List.of("Policy", "Value", "Score", "Bounds", "Cost a task", "Strong share", "To random"),
                sweep.points().stream()
                        .sorted(Comparator.comparing(point -> point.policy().name()))
                        .map(point -> sweepRow(point.value(), point.policy())));
    }

    private List<String> sweepRow(BigDecimal value, Policy policy) {
        return List.of(
                ReplayFormat.name(policy),
                value.toPlainString(),
                ReplayFormat.points(policy.score()),
                policy.switchedTasks() == 0 || policy.score() == null
                        ? Figures.NONE
                        : ReplayFormat.points(policy.pessimistic().score()) + " to "
                                + ReplayFormat.points(policy.hopeful().score()),
                ReplayFormat.cost(policy),
                Figures.percent(policy.strongShare()),
                gap(policy.vsRandom()));
    }

    private Chart sweepPlot(ReplayResults.Swept sweep) {
        Map<String, List<Chart.Point>> lines = new LinkedHashMap<>();
        for (ReplayResults.Point point : sweep.points()) {
            String label = sweep.key() + " = " + point.value().toPlainString();
            BigDecimal cost = point.policy().costUsdPerTask();
            List<Chart.Point> line =
                    lines.computeIfAbsent(ReplayFormat.name(point.policy()), unused -> new ArrayList<>());
            if (results.scored()) {
                line.add(point(point.policy(), label, false));
            } else if (cost != null) {
                line.add(new Chart.Point(point.value().doubleValue(), cost.doubleValue(), null, null, label));
            }
        }
        List<Chart.Series> series = new ArrayList<>();
        lines.forEach((name, points) -> series.add(new Chart.Series(name, true, points)));
        if (!results.scored()) {
            return new Chart(
                    "Cost by " + sweep.key(), new Chart.Axis(sweep.key(), AxisUnit.NUMBER, false), costAxis(), series);
        }
        series.add(new Chart.Series(
                "random mixes, weak to strong",
                true,
                Stream.of(Side.values())
                        .map(side -> point(results.alone(side), side.id(), true))
                        .toList()));
        return plot("Cost against score, by " + sweep.key(), series);
    }

    private Chart plot(String title, List<Chart.Series> series) {
        Chart.Axis x = priced() ? costAxis() : new Chart.Axis("Strong share (costs are unknown)", AxisUnit.SHARE, true);
        return new Chart(title, x, new Chart.Axis("Score", AxisUnit.SHARE, false), series);
    }

    private Chart.Axis costAxis() {
        boolean estimated = results.allPolicies().anyMatch(Policy::costEstimated);
        return new Chart.Axis(estimated ? "Cost a task (estimated)" : "Cost a task", AxisUnit.USD, true);
    }

    private Chart.Series alone(Policy policy) {
        return new Chart.Series(
                ReplayFormat.name(policy), false, List.of(point(policy, ReplayFormat.name(policy), true)));
    }

    private Chart.Point point(Policy policy, String label, boolean whiskers) {
        double x = priced() ? Objects.requireNonNull(policy.costUsdPerTask()).doubleValue() : policy.strongShare();
        return new Chart.Point(
                x,
                Objects.requireNonNull(policy.score()),
                whiskers && priced() ? range(policy.costInterval()) : null,
                whiskers ? range(policy.scoreInterval()) : null,
                label);
    }

    private boolean priced() {
        return results.allPolicies().allMatch(policy -> policy.costUsdPerTask() != null);
    }

    private static Chart.@Nullable Range range(Policy.@Nullable Range range) {
        return range == null ? null : new Chart.Range(range.low(), range.high());
    }

    private static String extreme(Policy.Extreme extreme) {
        return ReplayFormat.points(extreme.score()) + " at " + ReplayFormat.dollars(extreme.costUsdPerTask());
    }

    private static String gap(Policy.@Nullable Gap gap) {
        return (gap != null && gap.shown() ? "* " : "") + ReplayFormat.gap(gap);
    }

    /** A column of names, then figures. */
    private static FindingTable table(String title, List<String> headings, Stream<List<String>> rows) {
        return new FindingTable(
                title,
                IntStream.range(0, headings.size())
                        .mapToObj(column -> new FindingTable.Column(headings.get(column), column > 0))
                        .toList(),
                rows.toList());
    }
}
