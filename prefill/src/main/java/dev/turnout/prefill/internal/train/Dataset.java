package dev.turnout.prefill.internal.train;

import dev.turnout.prefill.internal.model.Checkpoint;
import dev.turnout.prefill.internal.model.PromptText;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.recording.RecordedMessage;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.Recordings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The prompts of a recording, and how each model did on them.
 *
 * @param skipped how many tasks have no user text, or no score that is one model's
 */
public record Dataset(List<String> models, List<Task> tasks, int skipped) {
    /** Below this, five folds within five folds leave nothing to learn from. */
    private static final int MIN_PROMPTS = 10;

    private static final int MAX_MODELS = 64;

    record Result(double score, @Nullable BigDecimal costUsd) {}

    record Task(String prompt, Map<String, Result> results) {}

    /** Learns the named models, or with none named, every one that has a score. */
    public static Dataset read(Path recording, List<String> wanted) {
        List<Task> all = new ArrayList<>();
        Recordings.read(recording, task -> all.add(task(task)));
        List<String> found = all.stream()
                .flatMap(task -> task.results().keySet().stream())
                .distinct()
                .toList();
        for (String model : wanted) {
            if (!found.contains(model)) {
                throw new ConfigException(
                        recording + " has no scored run of `" + model + "`; " + Suggestions.remedy(model, found));
            }
        }
        List<String> models =
                wanted.isEmpty() ? found : wanted.stream().distinct().toList();
        if (models.size() < 2) {
            throw new ConfigException("a router needs runs with a `score` from at least two models, and " + recording
                    + " gives " + (models.isEmpty() ? "none" : "only " + models.getFirst())
                    + "; `turnout eval` records such runs");
        }
        if (models.size() > MAX_MODELS) {
            throw new ConfigException(
                    recording + " has " + models.size() + " models; choose at most " + MAX_MODELS + " with --models");
        }
        List<Task> tasks = all.stream()
                .filter(task -> !task.prompt().isEmpty() && models.stream().anyMatch(task.results()::containsKey))
                .toList();
        for (String model : models) {
            long prompts = tasks.stream()
                    .filter(task -> task.results().containsKey(model))
                    .map(Task::prompt)
                    .distinct()
                    .count();
            if (prompts < MIN_PROMPTS) {
                throw new ConfigException(recording + " is too few to train on: " + model + " has a score on " + prompts
                        + " different prompts, and the least is " + MIN_PROMPTS
                        + "; record more, or leave it out with --models");
            }
        }
        return new Dataset(models, tasks, all.size() - tasks.size());
    }

    private static Task task(RecordedTask task) {
        Map<String, Result> results = new LinkedHashMap<>();
        for (RecordedRun run : task.runs()) {
            // Live traffic is one run, named after its route. Its score is a model's only if that one wrote it all.
            List<String> writers = task.runs().size() > 1 ? List.of() : writers(run);
            Double score = run.score();
            if (score != null && writers.size() < 2) {
                results.put(writers.isEmpty() ? run.model() : writers.getFirst(), new Result(score, run.costUsd()));
            }
        }
        return new Task(PromptText.of(task.opening()).orElse(""), results);
    }

    private static List<String> writers(RecordedRun run) {
        return run.messages().stream()
                .map(RecordedMessage::model)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    public List<String> prompts() {
        return tasks.stream().map(Task::prompt).toList();
    }

    /** Each model's score on a task; NaN where it has none. */
    float[] scores(int task) {
        float[] scores = new float[models.size()];
        for (int model = 0; model < scores.length; model++) {
            Result result = tasks.get(task).results().get(models.get(model));
            scores[model] = result == null ? Float.NaN : (float) result.score();
        }
        return scores;
    }

    boolean scored(int task, int model) {
        return tasks.get(task).results().containsKey(models.get(model));
    }

    Result result(int task, int model) {
        return Objects.requireNonNull(tasks.get(task).results().get(models.get(model)));
    }

    List<Result> results(int model) {
        return tasks.stream()
                .map(task -> task.results().get(models.get(model)))
                .filter(Objects::nonNull)
                .toList();
    }

    double meanScore(int model) {
        return meanScore(results(model));
    }

    /** The model, with the mean cost of those of its runs that state one. */
    Checkpoint.Model model(int model) {
        return new Checkpoint.Model(
                models.get(model),
                meanCost(results(model).stream()
                        .filter(result -> result.costUsd() != null)
                        .toList()));
    }

    static double meanScore(List<Result> results) {
        return results.stream().mapToDouble(Result::score).average().orElse(Double.NaN);
    }

    /** Null when any cost is unknown. */
    static @Nullable BigDecimal meanCost(List<Result> results) {
        List<BigDecimal> costs =
                results.stream().map(Result::costUsd).filter(Objects::nonNull).toList();
        return costs.isEmpty() || costs.size() < results.size()
                ? null
                : costs.stream()
                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                        .divide(BigDecimal.valueOf(costs.size()), MathContext.DECIMAL32);
    }
}
