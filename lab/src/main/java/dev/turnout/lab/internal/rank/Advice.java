package dev.turnout.lab.internal.rank;

import dev.turnout.lab.internal.rank.RunTable.Candidate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What to use: the cheapest candidate whose score is within a margin of the best.
 *
 * @param confidence the share of resampled task sets on which the choice is as good as that set's own choice
 * @param heldOut each task's run by the candidate that was chosen without that task, so that no winner is scored on its luck
 */
public record Advice(Candidate choice, double confidence, Candidate heldOut) {
    public static final int FEWEST_TASKS = 10;

    /** A candidate may cost this much more than another, and be as good. */
    public static final double COST_TOLERANCE = 1.2;

    private static final double NEEDED_CONFIDENCE = 0.8;
    private static final int FOLDS = 5;
    private static final int RESAMPLES = 500;

    /** The table needs two tasks. */
    public static Advice of(RunTable table, double margin, long seed) {
        List<Candidate> candidates = table.candidates();
        int[] tasks = table.tasks();
        Candidate choice = choose(candidates, tasks, margin);
        SplittableRandom random = new SplittableRandom(seed);
        long agreeing = Stream.generate(
                        () -> random.ints(tasks.length, 0, tasks.length).toArray())
                .limit(RESAMPLES)
                .filter(drawn -> asGood(choice, choose(candidates, drawn, margin), drawn, margin))
                .count();
        List<Candidate> byFold = IntStream.range(0, FOLDS)
                .mapToObj(fold -> choose(
                        candidates,
                        Arrays.stream(tasks)
                                .filter(task -> task % FOLDS != fold)
                                .toArray(),
                        margin))
                .toList();
        return new Advice(
                choice,
                (double) agreeing / RESAMPLES,
                new Candidate(
                        choice.models(),
                        Arrays.stream(tasks)
                                .mapToObj(
                                        task -> byFold.get(task % FOLDS).runs().get(task))
                                .toList()));
    }

    /** False where there are too few tasks to choose. */
    public boolean settled() {
        return heldOut.runs().size() >= FEWEST_TASKS && confidence >= NEEDED_CONFIDENCE;
    }

    /** Among equals, one model goes before a ladder. */
    public static Candidate choose(List<Candidate> candidates, int[] tasks, double margin) {
        double[] scores = candidates.stream()
                .mapToDouble(candidate -> candidate.score(tasks))
                .toArray();
        double enough = Arrays.stream(scores).max().orElseThrow() - margin - 1e-9;
        return IntStream.range(0, scores.length)
                .filter(i -> scores[i] >= enough)
                .mapToObj(candidates::get)
                .min(Comparator.comparingDouble(candidate -> candidate.cost(tasks)))
                .orElseThrow();
    }

    public static boolean asGood(Candidate candidate, Candidate best, int[] tasks, double margin) {
        return candidate.score(tasks) >= best.score(tasks) - margin - 1e-9
                && candidate.cost(tasks) <= best.cost(tasks) * COST_TOLERANCE;
    }
}
