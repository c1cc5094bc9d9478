package dev.turnout.lab.internal.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The runs of several models on the same tasks.
 *
 * @param runs for each model, its run of each task
 * @param simulatedCheck whether the chances of passing are made up, and not what a check said
 */
public record RunTable(Map<String, List<Run>> runs, boolean simulatedCheck) {
    /** {@code passes} is the chance that the user's own check passes the work, or null without a check. */
    public record Run(double score, double cost, @Nullable Double passes) {}

    /** One model, or a ladder of two, with its score and cost on each task. */
    public record Candidate(List<String> models, List<Run> runs) {
        public double score(int[] tasks) {
            return mean(tasks, Run::score);
        }

        public double cost(int[] tasks) {
            return mean(tasks, Run::cost);
        }

        public String name() {
            return String.join(", then ", models);
        }

        private double mean(int[] tasks, ToDoubleFunction<Run> figure) {
            double sum = 0;
            for (int task : tasks) {
                sum += figure.applyAsDouble(runs.get(task));
            }
            return sum / tasks.length;
        }
    }

    public int[] tasks() {
        return IntStream.range(
                        0, runs.values().stream().mapToInt(List::size).min().orElse(0))
                .toArray();
    }

    /** Each model alone and, where there is a check, each ladder from a cheaper model to a dearer one. */
    public List<Candidate> candidates() {
        int[] tasks = tasks();
        List<Candidate> singles = runs.entrySet().stream()
                .map(model -> new Candidate(List.of(model.getKey()), model.getValue()))
                .sorted(Comparator.comparingDouble(single -> single.cost(tasks)))
                .toList();
        List<Candidate> all = new ArrayList<>(singles);
        for (int first = 0; first < singles.size(); first++) {
            Candidate cheap = singles.get(first);
            if (cheap.runs().stream().allMatch(run -> run.passes() != null)) {
                singles.stream()
                        .skip(first + 1L)
                        .forEach(dear -> all.add(new Candidate(
                                List.of(cheap.name(), dear.name()),
                                Arrays.stream(tasks)
                                        .mapToObj(task -> climb(
                                                cheap.runs().get(task),
                                                dear.runs().get(task)))
                                        .toList())));
            }
        }
        return all;
    }

    /** The share of wrong work that the check passed, if any was checked. */
    public OptionalDouble falseAccepts() {
        return runs.values().stream()
                .flatMap(List::stream)
                .filter(run -> run.score() == 0)
                .map(Run::passes)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .average();
    }

    /** Work that fails the check on the last rung too is not applied, and so scores nothing. */
    private static Run climb(Run cheap, Run dear) {
        double stays = Objects.requireNonNull(cheap.passes());
        return new Run(
                stays * cheap.score() + (1 - stays) * Objects.requireNonNullElse(dear.passes(), 1.0) * dear.score(),
                cheap.cost() + (1 - stays) * dear.cost(),
                null);
    }
}
