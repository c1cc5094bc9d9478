package dev.turnout.lab.internal.eval;

import static dev.turnout.lab.internal.present.Figures.NONE;
import static dev.turnout.lab.internal.present.Figures.count;
import static dev.turnout.lab.internal.present.Figures.fineDollars;
import static dev.turnout.lab.internal.present.Figures.percent;
import static dev.turnout.lab.internal.present.Figures.points;

import dev.turnout.lab.internal.eval.Scoreboard.Standing;
import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.BarChart;
import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.lab.internal.stats.Interval;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An experiment's results, for a person and as JSON. */
final class EvalFinding {
    private static final long SEED = 1;

    private final String title;
    private final Map<Arm, String> names;
    private final ExperimentStatus status;
    private final double margin;
    private final List<Standing> standings = new ArrayList<>();
    private final List<AccuracyGap> gaps = new ArrayList<>();
    private final List<String> conclusion = new ArrayList<>();
    private int tasks;
    private String verdict = "too_few_tasks";
    private @Nullable Long tasksNeeded;

    EvalFinding(String source, Map<Arm, String> names, ExperimentStatus status, List<PairedRuns> trios, double margin) {
        this.title = "Experiment: " + source + " on the route " + names.get(Arm.ROUTE);
        this.names = names;
        this.status = status;
        this.margin = margin;
        if (trios.isEmpty()) {
            conclusion.add("Too few tasks to tell: none has been run on both models and the route.");
        } else {
            conclude(new Scoreboard(trios, new Bootstrap(SEED)), trios);
        }
        status.warning().ifPresent(conclusion::add);
    }

    Finding finding() {
        List<FindingBlock> blocks = new ArrayList<>();
        if (tasks > 0) {
            blocks.add(arms());
            if (!gaps.isEmpty()) {
                blocks.addAll(List.of(chart(), differences()));
            }
            blocks.addAll(shares(standings.getLast()));
        }
        blocks.addAll(status.blocks());
        return new Finding(title, blocks, conclusion);
    }

    ObjectNode json() {
        ObjectNode json = Json.object()
                .put("version", 1)
                .put("verdict", verdict)
                .put("tasks", tasks)
                .put("tasks_needed", tasksNeeded)
                .put("margin", margin)
                .put("error_rate", Bootstrap.ERROR_RATE);
        ArrayNode policies = json.putArray("policies");
        standings.forEach(standing -> policies.add(json(standing)));
        ArrayNode differences = json.putArray("differences");
        for (AccuracyGap gap : gaps) {
            differences
                    .addObject()
                    .put("first", gap.first().word())
                    .put("second", gap.second().word())
                    .put("difference", gap.size())
                    .put("noise", gap.noise())
                    .put("p_value", gap.difference().pValue())
                    .put("better", gap.ahead())
                    .put("worse", gap.behind())
                    .set("interval", json(gap.difference().interval()));
        }
        json.setAll(status.json());
        conclusion.forEach(json.putArray("conclusion")::add);
        return json;
    }

    private void conclude(Scoreboard board, List<PairedRuns> trios) {
        tasks = board.tasks();
        Stream.of(Arm.values()).map(board::of).forEach(standings::add);
        Arm budgeted = Arm.ROUTE;
        if (!board.scored()) {
            verdict = "not_scored";
            conclusion.add(EvalSummary.unscored(board));
        } else {
            gaps.addAll(List.of(
                    board.gap(Arm.ROUTE, Arm.WEAK), board.gap(Arm.STRONG, Arm.WEAK), board.gap(Arm.STRONG, Arm.ROUTE)));
            if (standings.stream().allMatch(standing -> standing.costPerCompleted() == null)) {
                verdict = "not_scored";
                conclusion.add("Every run scored 0, which points to the scoring. In the strong model's first, "
                        + trios.getFirst().strong().remark() + ".");
            } else {
                Recommendation advice = Recommendation.of(board, margin);
                budgeted = Objects.requireNonNullElse(advice.choice(), Arm.ROUTE);
                verdict = advice.choice() == null ? verdict : advice.choice().word();
                tasksNeeded = advice.tasksNeeded();
                conclusion.addAll(EvalSummary.conclusion(board, advice, gaps, margin));
            }
        }
        EvalSummary.budget(board.of(budgeted)).ifPresent(conclusion::add);
        board.of(Arm.ROUTE).uses().stream()
                .filter(use -> use.failed() > use.calls())
                .forEach(use -> conclusion.add("Most of the route's calls to " + use.target()
                        + " failed, so this is not the route as it is meant to work. `turnout doctor` may show why."));
        long unpriced = standings.stream().mapToLong(Standing::unpriced).sum();
        if (unpriced > 0) {
            conclusion.add("No cost is known for " + count(unpriced, "call")
                    + ". The figures leave that out, and the cap counts the worst case.");
        }
    }

    private FindingTable arms() {
        List<List<String>> rows = new ArrayList<>();
        for (Standing standing : standings) {
            Interval score = standing.score();
            BigDecimal completed = standing.costPerCompleted();
            String bound = standing.unpriced() > 0 ? "at least " : "";
            rows.add(List.of(
                    standing.arm().word(),
                    Objects.requireNonNull(names.get(standing.arm())),
                    score == null ? NONE : points(score.estimate()),
                    score == null ? NONE : EvalSummary.range(score),
                    points(standing.noise()),
                    bound + fineDollars(standing.cost()),
                    EvalSummary.range(standing),
                    completed == null ? NONE : bound + fineDollars(completed)));
        }
        return new FindingTable(
                count(tasks, "task") + "; accuracy in points out of 100, and cost for each task",
                List.of(
                        FindingTable.words("arm"),
                        FindingTable.words(""),
                        FindingTable.figures("accuracy"),
                        FindingTable.figures("95% interval"),
                        FindingTable.figures("noise"),
                        FindingTable.figures("cost"),
                        FindingTable.figures("range over runs"),
                        FindingTable.figures("per completed")),
                rows);
    }

    private FindingTable differences() {
        return new FindingTable(
                "Differences in accuracy",
                List.of(
                        FindingTable.words(""),
                        FindingTable.figures("points"),
                        FindingTable.figures("95% interval"),
                        FindingTable.figures("noise"),
                        FindingTable.words("")),
                gaps.stream()
                        .map(gap -> List.of(
                                gap.first().word() + " - " + gap.second().word(),
                                Figures.signedPoints(gap.size()),
                                EvalSummary.range(gap.difference().interval()),
                                points(gap.noise()),
                                gap.ahead() || gap.behind() ? "shown" : "not shown"))
                        .toList());
    }

    private Chart chart() {
        List<Chart.Series> series = new ArrayList<>();
        for (Standing standing : standings) {
            Interval score = Objects.requireNonNull(standing.score());
            Interval cost = standing.costInterval();
            Chart.Point point = new Chart.Point(
                    cost.estimate(),
                    score.estimate(),
                    new Chart.Range(cost.low(), cost.high()),
                    new Chart.Range(score.low(), score.high()),
                    Objects.requireNonNull(names.get(standing.arm())));
            series.add(new Chart.Series(standing.arm().word(), false, List.of(point)));
        }
        return new Chart(
                "Accuracy against cost, with 95% intervals",
                new Chart.Axis("cost for each task", AxisUnit.USD, true),
                new Chart.Axis("accuracy", AxisUnit.SHARE, false),
                series);
    }

    private static List<FindingBlock> shares(Standing route) {
        Function<RunResult.Use, String> name = use -> use.target() + (use.judge() ? " (judge)" : "");
        FindingTable table = new FindingTable(
                "The route's calls and spend",
                List.of(
                        FindingTable.words("target"),
                        FindingTable.figures("calls"),
                        FindingTable.figures("of calls"),
                        FindingTable.figures("spend"),
                        FindingTable.figures("of spend"),
                        FindingTable.figures("failed")),
                route.uses().stream()
                        .map(use -> List.of(
                                name.apply(use),
                                count(use.calls()),
                                percent(route.callShare(use)),
                                Figures.dollars(use.usd()),
                                percent(route.spendShare(use)),
                                count(use.failed())))
                        .toList());
        BarChart bars = new BarChart(
                "The route's share of calls against share of spend",
                AxisUnit.SHARE,
                route.uses().stream().map(name).toList(),
                List.of(
                        new BarChart.Series(
                                "calls, without the judge's",
                                route.uses().stream()
                                        .map(use -> Objects.requireNonNullElse(route.callShare(use), 0.0))
                                        .toList()),
                        new BarChart.Series(
                                "known spend",
                                route.uses().stream()
                                        .map(use -> Objects.requireNonNullElse(route.spendShare(use), 0.0))
                                        .toList())));
        return List.of(table, bars);
    }

    private ObjectNode json(Standing standing) {
        Interval score = standing.score();
        boolean known = standing.unpriced() == 0;
        ObjectNode json = Json.object()
                .put("name", standing.arm().word())
                .put("model", names.get(standing.arm()))
                .put("score", score == null ? null : Double.valueOf(score.estimate()))
                .put("noise", standing.noise())
                .put("cost_usd_per_task", known ? standing.cost() : null)
                .put("known_cost_usd_per_task", standing.cost())
                .put("cost_usd_per_completed_task", known ? standing.costPerCompleted() : null);
        json.set("score_interval", score == null ? json.nullNode() : json(score));
        json.set("cost_interval", json(standing.costInterval()));
        standing.runScores().forEach(json.putArray("run_scores")::add);
        standing.runCosts().forEach(json.putArray("run_costs_usd_per_task")::add);
        ArrayNode targets = json.putArray("targets");
        for (RunResult.Use use : standing.uses()) {
            targets.addObject()
                    .put("name", use.target())
                    .put("judge", use.judge())
                    .put("calls", use.calls())
                    .put("failed_calls", use.failed())
                    .put("unpriced_calls", use.unpriced())
                    .put("known_cost_usd", use.usd())
                    .put("call_share", standing.callShare(use))
                    .put("spend_share", standing.spendShare(use));
        }
        return json;
    }

    private static ObjectNode json(Interval interval) {
        return Json.object().put("low", interval.low()).put("high", interval.high());
    }
}
