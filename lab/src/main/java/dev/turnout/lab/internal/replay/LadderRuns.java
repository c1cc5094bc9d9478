package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.Recordings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The runs of a ladder's models, on the tasks for which each has a score and a cost.
 *
 * @param models as the recording spells them
 * @param tasks for each task, a run of each model
 */
record LadderRuns(List<String> models, List<List<Run>> tasks, int leftOut) {
    record Run(double score, ReplayCost cost, @Nullable Boolean checkPassed) {}

    /** How a check treats a run: the chance that it passes, and the score that is then kept. */
    record Judgment(double passes, double kept) {}

    /** The expected score and cost of one policy on each task. */
    record Expected(List<Double> scores, List<ReplayCost> costs) {
        double[] scoreArray() {
            return scores.stream().mapToDouble(Double::doubleValue).toArray();
        }

        double[] costArray() {
            return costs.stream().mapToDouble(ReplayCost::approximately).toArray();
        }

        double score() {
            return Arrays.stream(scoreArray()).average().orElseThrow();
        }

        BigDecimal cost() {
            return Objects.requireNonNull(ReplayCost.sum(costs.stream()).usd())
                    .divide(BigDecimal.valueOf(costs.size()), new MathContext(12))
                    .stripTrailingZeros();
        }
    }

    static LadderRuns read(Path recording, List<String> names, RecordedPrices prices, ProgressMeter progress) {
        Set<String> known = new TreeSet<>();
        List<List<Run>> tasks = new ArrayList<>();
        AtomicInteger read = new AtomicInteger();
        Recordings.read(recording, task -> {
            task.runs().forEach(run -> known.add(run.model()));
            List<Run> runs = names.stream()
                    .flatMap(name -> run(task, name, prices).stream())
                    .toList();
            if (runs.size() == names.size()) {
                tasks.add(runs);
            }
            progress.show("Reading: " + Figures.count(read.incrementAndGet(), "task"));
        });
        List<String> models = names.stream()
                .map(name -> known.contains(name)
                        ? name
                        : known.stream()
                                .filter(name::equalsIgnoreCase)
                                .findFirst()
                                .orElseThrow(() -> new ConfigException(PlainText.inert(recording + " has no run of `"
                                        + name + "`; " + Suggestions.remedy(name, known)))))
                .toList();
        if (Set.copyOf(models).size() < models.size()) {
            throw new ConfigException("--ladder names a model twice; remove one");
        }
        if (tasks.isEmpty()) {
            throw new ConfigException(
                    "no task of " + recording
                            + " has a score and a cost for every model of the ladder; give each run a `score`, and a `cost_usd` or --prices");
        }
        return new LadderRuns(models, tasks, read.get() - tasks.size());
    }

    private static Optional<Run> run(RecordedTask task, String name, RecordedPrices prices) {
        return task.run(name)
                .or(() -> task.runs().stream()
                        .filter(run -> run.model().equalsIgnoreCase(name))
                        .findFirst())
                .flatMap(run -> {
                    // A run that holds only its outcome has no tokens to price.
                    ReplayCost cost = run.costUsd() != null
                            ? ReplayCost.recorded(run.costUsd())
                            : run.messages().isEmpty()
                                    ? ReplayCost.UNKNOWN
                                    : Trajectory.of(RecordedCalls.of(task, run), null, prices.of(run.model()))
                                            .cost();
                    return run.score() == null || cost.usd() == null
                            ? Optional.empty()
                            : Optional.of(new Run(run.score(), cost, run.checkPassed()));
                });
    }

    /** A check that errs at these rates. A score counts as the chance that the work is right. */
    static Function<Run, Judgment> simulated(double falseAccept, double falseReject) {
        return run -> new Judgment(
                run.score() * (1 - falseReject) + (1 - run.score()) * falseAccept, run.score() * (1 - falseReject));
    }

    /** The check that was recorded, or else a perfect one. */
    static Judgment recorded(Run run) {
        return run.checkPassed() == null
                ? new Judgment(run.score(), run.score())
                : run.checkPassed() ? new Judgment(1, run.score()) : new Judgment(0, 0);
    }

    /** Whether a real check decided every climb. */
    boolean checksRecorded() {
        return tasks.stream()
                .allMatch(runs -> runs.subList(0, runs.size() - 1).stream().allMatch(run -> run.checkPassed() != null));
    }

    Expected alone(int rung) {
        return new Expected(
                tasks.stream().map(runs -> runs.get(rung).score()).toList(),
                tasks.stream().map(runs -> runs.get(rung).cost()).toList());
    }

    /** Each rung runs if all below it failed the check, and only work that passes counts. */
    Expected ladder(Function<Run, Judgment> check) {
        Expected expected = new Expected(new ArrayList<>(), new ArrayList<>());
        for (List<Run> runs : tasks) {
            double reached = 1;
            double score = 0;
            ReplayCost cost = ReplayCost.ZERO;
            for (Run run : runs) {
                Judgment judgment = check.apply(run);
                score += reached * judgment.kept();
                cost = cost.plus(run.cost().times(BigDecimal.valueOf(reached)));
                reached *= 1 - judgment.passes();
            }
            expected.scores().add(score);
            expected.costs().add(cost);
        }
        return expected;
    }
}
