package dev.turnout.prefill.internal.train;

import static dev.turnout.prefill.internal.train.MarkdownTable.number;

import dev.turnout.prefill.internal.model.RoutingRule;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What each tolerance would have scored and cost, beside always using one model. */
final class Tradeoff {
    private static final List<Double> TOLERANCES = List.of(0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3);

    /**
     * @param strongShare the share of tasks sent to the model with the best score
     * @param blind the score of sending each model as many tasks, but at random
     */
    private record Policy(
            String name, double score, @Nullable BigDecimal cost, double strongShare, double blind) {}

    private final Dataset data;
    private final int[] tasks;
    private final double[] meanScores;
    private final boolean priced;
    private final List<Policy> routed = new ArrayList<>();
    private final List<Policy> fixed = new ArrayList<>();

    Tradeoff(Dataset data, List<double[]> chances) {
        this.data = data;
        int models = data.models().size();
        this.tasks = IntStream.range(0, chances.size())
                .filter(task -> IntStream.range(0, models).allMatch(model -> data.scored(task, model)))
                .toArray();
        this.meanScores = IntStream.range(0, models)
                .mapToDouble(model -> Dataset.meanScore(IntStream.of(tasks)
                        .mapToObj(task -> data.result(task, model))
                        .toList()))
                .toArray();
        double[] recorded = IntStream.range(0, models)
                .mapToObj(model -> data.model(model).meanCostUsd())
                .filter(Objects::nonNull)
                .mapToDouble(BigDecimal::doubleValue)
                .toArray();
        this.priced = recorded.length == models;
        double[] costs = priced ? recorded : meanScores;
        for (double tolerance : TOLERANCES) {
            routed.add(policy(
                    "tolerance " + tolerance,
                    IntStream.of(tasks).map(task -> RoutingRule.cheapestWithin(tolerance, chances.get(task), costs))));
        }
        IntStream.range(0, models)
                .boxed()
                .sorted(Comparator.comparingDouble(model -> -costs[model]))
                .forEach(model -> fixed.add(policy(
                        "always " + MarkdownTable.code(data.models().get(model)),
                        IntStream.of(tasks).map(task -> model))));
    }

    private Policy policy(String name, IntStream choices) {
        int[] picks = choices.toArray();
        int strong = RoutingRule.likeliest(meanScores);
        List<Dataset.Result> results = IntStream.range(0, picks.length)
                .mapToObj(i -> data.result(tasks[i], picks[i]))
                .toList();
        return new Policy(
                name,
                Dataset.meanScore(results),
                Dataset.meanCost(results),
                IntStream.of(picks)
                        .map(pick -> pick == strong ? 1 : 0)
                        .average()
                        .orElse(0),
                IntStream.of(picks)
                        .mapToDouble(pick -> meanScores[pick])
                        .average()
                        .orElse(0));
    }

    /** Speaks up when each tolerance is matched, in score and in cost, by a single model. */
    Optional<String> warning() {
        boolean pointless = tasks.length > 0
                && routed.stream()
                        .allMatch(route ->
                                fixed.stream().anyMatch(one -> one.score() >= route.score() && noDearer(one, route)));
        return pointless
                ? Optional.of(
                        "Routing does not pay here: at every tolerance, one model alone scores as well for no more.")
                : Optional.empty();
    }

    private static boolean noDearer(Policy one, Policy other) {
        return (one.cost() != null && other.cost() != null)
                ? one.cost().compareTo(other.cost()) <= 0
                : one.strongShare() <= other.strongShare();
    }

    String markdown() {
        if (tasks.length == 0) {
            return "No task has a score from every model, so this cannot be shown. Choose fewer with `--models`.";
        }
        MarkdownTable grid =
                new MarkdownTable("Policy", "Score", "Same shares at random", "To the strongest", "Cost per task");
        for (List<Policy> policies : List.of(routed, fixed)) {
            policies.forEach(policy -> grid.add(
                    policy.name(),
                    number(policy.score()),
                    number(policy.blind()),
                    String.format(Locale.ROOT, "%.0f%%", 100 * policy.strongShare()),
                    policy.cost() == null
                            ? "unknown"
                            : "$" + policy.cost().round(new MathContext(3)).toPlainString()));
        }
        return "On the " + tasks.length + " tasks that every model attempted. "
                + (priced
                        ? "Models are ranked by their recorded mean cost."
                        : "Costs are missing, so a weaker model is taken to be cheaper.")
                + "\n\n" + grid;
    }
}
