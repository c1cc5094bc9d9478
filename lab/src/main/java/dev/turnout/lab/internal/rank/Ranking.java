package dev.turnout.lab.internal.rank;

import static dev.turnout.lab.internal.present.Figures.count;
import static dev.turnout.lab.internal.present.Figures.percent;
import static dev.turnout.lab.internal.present.Figures.points;

import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.lab.internal.rank.RunTable.Candidate;
import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.lab.internal.stats.Interval;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Models and ladders by their cost for each solved task, with advice, for a person and as JSON. */
public final class Ranking {
    private static final int MOST_LADDERS = 8;

    private record Row(
            Candidate candidate,
            Interval score,
            Interval cost,
            @Nullable Interval perSolved,
            boolean frontier) {}

    private final RunTable table;
    private final Bootstrap bootstrap;
    private final double margin;
    private final UnaryOperator<String> targetKeys;
    private final List<Row> models;
    private final List<Row> ladders;
    private final @Nullable Advice advice;

    /** {@code targetKeys} gives the keys of a model's target in a routes file. */
    public Ranking(RunTable table, double margin, long seed, UnaryOperator<String> targetKeys) {
        this.table = table;
        this.bootstrap = new Bootstrap(seed);
        this.margin = margin;
        this.targetKeys = targetKeys;
        int[] tasks = table.tasks();
        List<Candidate> all = tasks.length == 0 ? List.of() : table.candidates();
        List<Candidate> frontier = new ArrayList<>();
        all.stream()
                .sorted(Comparator.comparingDouble((Candidate each) -> each.cost(tasks))
                        .thenComparingDouble(each -> -each.score(tasks)))
                .filter(each -> frontier.isEmpty()
                        || each.score(tasks) > frontier.getLast().score(tasks))
                .forEachOrdered(frontier::add);
        this.models = rows(all.stream().filter(each -> each.models().size() == 1), frontier);
        this.ladders = rows(
                all.stream()
                        .filter(each ->
                                each.models().size() > 1 && (table.runs().size() <= 6 || frontier.contains(each))),
                frontier);
        this.advice = tasks.length < 2 ? null : Advice.of(table, margin, seed);
    }

    public List<FindingBlock> blocks() {
        List<FindingBlock> blocks = new ArrayList<>();
        if (!models.isEmpty()) {
            blocks.add(table(
                    count(table.tasks().length, "task")
                            + ", by cost per solved task, with 95% intervals. A * marks the frontier",
                    models));
            if (!ladders.isEmpty()) {
                blocks.add(table(
                        "Ladders under " + (table.simulatedCheck() ? "a simulated check" : "your check"),
                        ladders.stream().limit(2L * MOST_LADDERS).toList()));
            }
            blocks.add(new Chart(
                    "Score against cost",
                    new Chart.Axis("cost for each task", AxisUnit.USD, true),
                    new Chart.Axis("score", AxisUnit.SHARE, false),
                    Stream.of(
                                    new Chart.Series(
                                            "frontier",
                                            true,
                                            Stream.concat(models.stream(), ladders.stream())
                                                    .filter(Row::frontier)
                                                    .sorted(Comparator.comparingDouble(
                                                            row -> row.cost().estimate()))
                                                    .map(row -> Chart.Point.at(
                                                            row.cost().estimate(),
                                                            row.score().estimate()))
                                                    .toList()),
                                    series("models", models),
                                    series("ladders", ladders))
                            .filter(series -> !series.points().isEmpty())
                            .toList()));
        }
        return blocks;
    }

    public List<String> conclusion() {
        List<String> words = new ArrayList<>();
        table.falseAccepts()
                .ifPresentOrElse(
                        share -> words.add("The %scheck passed %s of the wrong work."
                                .formatted(table.simulatedCheck() ? "simulated " : "", percent(share))),
                        () -> words.add(
                                ladders.isEmpty()
                                        ? "No check judged these runs, so there are no ladders."
                                        : "No run was wrong, so it is not known how often the check passes wrong work."));
        if (advice == null || !advice.settled()) {
            words.add("Too few tasks to choose: " + count(table.tasks().length) + " cannot settle it."
                    + (advice == null
                            ? ""
                            : " So far %s leads, but it holds up on only %s of resampled task sets, and at least %d tasks are needed. Add tasks, or widen --margin."
                                    .formatted(
                                            advice.choice().name(),
                                            percent(advice.confidence()),
                                            Advice.FEWEST_TASKS)));
            return words;
        }
        List<String> chosen = advice.choice().models();
        Row heldOut = row(advice.heldOut(), false);
        words.add((chosen.size() == 1 ? "One model is enough: " : "Use a ladder: ")
                + advice.choice().name() + ". It is the cheapest within " + points(margin)
                + " points of the best score.");
        words.add(
                "Chosen on some tasks and scored on the others, this way of choosing gives %s points (%s to %s) at %s a task."
                        .formatted(
                                points(heldOut.score().estimate()),
                                points(heldOut.score().low()),
                                points(heldOut.score().high()),
                                usd(heldOut.cost().estimate())));
        words.add("For routes.toml"
                + (chosen.size() == 1 ? ":" : ", from which `turnout run --check` takes its ladder:"));
        words.addAll(config(chosen));
        return words;
    }

    public ObjectNode json() {
        boolean settled = advice != null && advice.settled();
        ObjectNode json = Json.object()
                .put("version", 1)
                .put("kind", "ranking")
                .put("tasks", table.tasks().length)
                .put("margin", margin)
                .put("simulated_check", table.simulatedCheck())
                .put(
                        "false_accept",
                        table.falseAccepts().stream().boxed().findFirst().orElse(null))
                .put(
                        "verdict",
                        advice == null || !settled
                                ? "too_few_tasks"
                                : advice.choice().models().size() == 1 ? "one_model" : "ladder");
        json.putArray("models").addAll(models.stream().map(Ranking::json).toList());
        json.putArray("ladders").addAll(ladders.stream().map(Ranking::json).toList());
        if (advice != null) {
            json.set(
                    settled ? "choice" : "leader",
                    json(row(advice.heldOut(), true))
                            .put("held_out", true)
                            .put("confidence", advice.confidence())
                            .put(
                                    "config",
                                    String.join("\n", config(advice.choice().models()))));
        }
        return json;
    }

    private List<String> config(List<String> chosen) {
        return chosen.size() == 1
                ? List.of(
                        "[targets]",
                        "only = { " + targetKeys.apply(chosen.getFirst()) + " }",
                        "[routes]",
                        "auto = { id = \"auto\", type = \"passthrough\", target = \"only\" }")
                : List.of(
                        "[targets]",
                        "weak = { " + targetKeys.apply(chosen.getFirst()) + " }",
                        "strong = { " + targetKeys.apply(chosen.getLast()) + " }",
                        "[routes]",
                        "auto = { id = \"auto\", type = \"auto\", efficient_target = \"weak\", capable_target = \"strong\" }");
    }

    private List<Row> rows(Stream<Candidate> candidates, List<Candidate> frontier) {
        return candidates
                .map(each -> row(each, frontier.contains(each)))
                .sorted(Comparator.comparingDouble(row -> row.perSolved() == null
                        ? Double.MAX_VALUE
                        : row.perSolved().estimate()))
                .toList();
    }

    private Row row(Candidate candidate, boolean frontier) {
        int[] tasks = table.tasks();
        return new Row(
                candidate,
                bootstrap.score(Arrays.stream(tasks)
                        .mapToDouble(task -> candidate.runs().get(task).score())
                        .toArray()),
                bootstrap.of(tasks.length, candidate::cost),
                candidate.score(tasks) == 0
                        ? null
                        : bootstrap.of(
                                tasks.length,
                                drawn -> candidate.score(drawn) == 0
                                        ? Double.POSITIVE_INFINITY
                                        : candidate.cost(drawn) / candidate.score(drawn)),
                frontier);
    }

    private static FindingTable table(String title, List<Row> rows) {
        return new FindingTable(
                title,
                List.of(
                        FindingTable.words(""),
                        FindingTable.figures("per solved"),
                        FindingTable.figures("interval"),
                        FindingTable.figures("score"),
                        FindingTable.figures("interval"),
                        FindingTable.figures("a task")),
                rows.stream()
                        .map(row -> List.of(
                                row.candidate().name() + (row.frontier() ? " *" : ""),
                                row.perSolved() == null
                                        ? Figures.NONE
                                        : usd(row.perSolved().estimate()),
                                row.perSolved() == null
                                        ? Figures.NONE
                                        : usd(row.perSolved().low()) + " to "
                                                + usd(row.perSolved().high()),
                                points(row.score().estimate()),
                                points(row.score().low()) + " to "
                                        + points(row.score().high()),
                                usd(row.cost().estimate())))
                        .toList());
    }

    private static Chart.Series series(String name, List<Row> rows) {
        return new Chart.Series(
                name,
                false,
                rows.stream()
                        .map(row -> new Chart.Point(
                                row.cost().estimate(),
                                row.score().estimate(),
                                row.frontier()
                                        ? new Chart.Range(
                                                row.cost().low(), row.cost().high())
                                        : null,
                                row.frontier()
                                        ? new Chart.Range(
                                                row.score().low(), row.score().high())
                                        : null,
                                row.frontier() ? row.candidate().name() : ""))
                        .toList());
    }

    private static ObjectNode json(Row row) {
        ObjectNode json = Json.object().put("name", row.candidate().name()).put("frontier", row.frontier());
        row.candidate().models().forEach(json.putArray("models")::add);
        put(json, "score", row.score());
        put(json, "cost_usd_per_task", row.cost());
        put(json, "cost_usd_per_solved_task", row.perSolved());
        return json;
    }

    private static void put(ObjectNode json, String name, @Nullable Interval figure) {
        if (figure == null) {
            json.putNull(name);
        } else {
            json.put(name, figure.estimate())
                    .putObject(name + "_interval")
                    .put("low", figure.low())
                    .put("high", Double.isFinite(figure.high()) ? Double.valueOf(figure.high()) : null);
        }
    }

    private static String usd(double amount) {
        return Double.isFinite(amount) ? Figures.fineDollars(BigDecimal.valueOf(amount)) : "no limit";
    }
}
