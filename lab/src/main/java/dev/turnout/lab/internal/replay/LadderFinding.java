package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingTable;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A replayed ladder in a table, a plot and words. */
record LadderFinding(LadderReplay.Results results) {
    Finding write() {
        return new Finding(
                "Replay: the ladder " + String.join(", then ", results.ladder()) + ", on "
                        + Figures.count(results.tasks(), "task"),
                List.of(table(), chart()),
                conclusion());
    }

    private FindingTable table() {
        List<List<String>> rows = results.policies().stream()
                .map(row -> List.of(
                        name(row),
                        Figures.points(row.score()),
                        Figures.points(row.scoreInterval().low()) + " to "
                                + Figures.points(row.scoreInterval().high()),
                        (row.costEstimated() ? "~" : "") + "$"
                                + row.costUsdPerTask()
                                        .setScale(
                                                Math.max(
                                                        3,
                                                        row.costUsdPerTask().scale()
                                                                - row.costUsdPerTask()
                                                                        .precision()
                                                                + 2),
                                                RoundingMode.HALF_UP)
                                        .toPlainString(),
                        row.vsRandom() == null ? "" : gap(row.vsRandom())))
                .toList();
        return new FindingTable(
                "",
                List.of(
                        FindingTable.words("policy"),
                        FindingTable.figures("score"),
                        FindingTable.figures("95% interval"),
                        FindingTable.figures("cost a task"),
                        FindingTable.figures("gap to random")),
                rows);
    }

    private String name(LadderReplay.Row row) {
        if (row.equals(results.ladderRow())) {
            return "ladder ("
                    + (row.bound()
                            ? "simulated perfect check: a bound"
                            : row.simulated() ? "simulated check" : "recorded checks")
                    + ")";
        }
        return row.equals(results.policies().getLast()) ? "best random mix at that cost" : row.name() + " alone";
    }

    private Chart chart() {
        List<Chart.Series> series = new ArrayList<>();
        series.add(new Chart.Series(
                "ladder as its check weakens (simulated)",
                true,
                results.curve().stream()
                        .map(point -> new Chart.Point(
                                point.costUsdPerTask().doubleValue(),
                                point.score() * 100,
                                null,
                                null,
                                "passes " + Figures.percent(point.falseAccept()) + " of wrong work"))
                        .toList()));
        for (LadderReplay.Row row : results.policies()) {
            Chart.Range scores = new Chart.Range(
                    row.scoreInterval().low() * 100, row.scoreInterval().high() * 100);
            series.add(new Chart.Series(
                    name(row),
                    false,
                    List.of(new Chart.Point(
                            row.costUsdPerTask().doubleValue(), row.score() * 100, null, scores, name(row)))));
        }
        return new Chart(
                "Score against cost",
                new Chart.Axis("cost a task", AxisUnit.USD, true),
                new Chart.Axis("score", AxisUnit.NUMBER, false),
                series);
    }

    private List<String> conclusion() {
        LadderReplay.Row ladder = results.ladderRow();
        LadderReplay.Row top = results.policies().get(results.ladder().size() - 1);
        Policy.Gap random = Objects.requireNonNull(ladder.vsRandom());
        String cost = top.costUsdPerTask().signum() == 0
                ? ""
                : ", for "
                        + Figures.ratio(ladder.costUsdPerTask().doubleValue()
                                / top.costUsdPerTask().doubleValue()) + " its cost";
        List<String> words = new ArrayList<>();
        words.add("%s, the ladder %s a random mix of the same cost. Against %s alone it scores %s points%s."
                .formatted(
                        check(),
                        random.better() ? "beats" : random.worse() ? "is worse than" : "is not shown to beat",
                        top.name(),
                        gap(Objects.requireNonNull(ladder.vsStrong())),
                        cost));
        words.add(
                "These figures count the check as free. Each rung has its one recorded run, with no retry, and only work that passes the check scores."
                        + (ladder.simulated()
                                ? " Real checks err: --false-accept 0.8 is about how often projects' existing tests have passed a wrong patch."
                                : ""));
        if (results.tasksLeftOut() > 0) {
            words.add("Left out, for want of a score or a cost for every model: "
                    + Figures.count(results.tasksLeftOut(), "task") + ".");
        }
        return words;
    }

    private String check() {
        return switch (results.check()) {
            case "recorded" -> "With the checks that were recorded";
            case "perfect" ->
                "With a simulated perfect check wherever none was recorded, which is a bound that no real check reaches";
            default ->
                "With a simulated check that passes %s of wrong work and fails %s of right work"
                        .formatted(Figures.percent(results.falseAccept()), Figures.percent(results.falseReject()));
        };
    }

    private static String gap(Policy.Gap gap) {
        return "%s (%s to %s)"
                .formatted(
                        Figures.signedPoints(gap.difference()),
                        Figures.points(gap.interval().low()),
                        Figures.points(gap.interval().high()));
    }
}
