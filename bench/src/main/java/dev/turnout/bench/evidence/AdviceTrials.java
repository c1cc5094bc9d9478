package dev.turnout.bench.evidence;

import dev.turnout.lab.internal.rank.Advice;
import dev.turnout.lab.internal.rank.RunTable;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.Recordings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** How often the ranking's advice from 25 tasks and four models holds on all the other tasks. Give it a recording of outcomes. */
public final class AdviceTrials {
    private static final int TRIALS = 1000;
    private static final int SAMPLE = 25;
    private static final double MARGIN = 0.03;

    private AdviceTrials() {}

    public static void main(String[] arguments) {
        List<RecordedTask> tasks = Recordings.readAll(Path.of(arguments[0]));
        List<String> models = new ArrayList<>(tasks.stream()
                .flatMap(task -> task.runs().stream())
                .map(RecordedRun::model)
                .distinct()
                .toList());
        System.out.println(
                "| Check | Advice given | Right when given | Declined | Rightly declined | Right if never declining |\n|---|--:|--:|--:|--:|--:|");
        for (boolean checked : List.of(false, true)) {
            Random random = new Random(1);
            int[][] counts = new int[2][2];
            for (int trial = 0; trial < TRIALS; trial++) {
                Collections.shuffle(models, random);
                List<String> four = models.subList(0, 4);
                List<RecordedTask> usable = new ArrayList<>(tasks.stream()
                        .filter(task -> four.stream()
                                .allMatch(model -> task.run(model)
                                        .map(RecordedRun::costUsd)
                                        .isPresent()))
                        .toList());
                Collections.shuffle(usable, random);
                Advice advice = Advice.of(table(usable.subList(0, SAMPLE), four, checked), MARGIN, trial);
                counts[advice.settled() ? 1 : 0][
                        holds(advice, table(usable.subList(SAMPLE, usable.size()), four, checked)) ? 1 : 0]++;
            }
            int given = counts[1][0] + counts[1][1];
            System.out.printf(
                    "| %s | %d%% | %d%% | %d%% | %d%% | %d%% |%n",
                    checked ? "Simulated, passing 25% of wrong work" : "None",
                    percent(given, TRIALS),
                    percent(counts[1][1], given),
                    percent(TRIALS - given, TRIALS),
                    percent(counts[0][0], TRIALS - given),
                    percent(counts[0][1] + counts[1][1], TRIALS));
        }
    }

    private static boolean holds(Advice advice, RunTable others) {
        List<RunTable.Candidate> candidates = others.candidates();
        RunTable.Candidate best = Advice.choose(candidates, others.tasks(), MARGIN);
        return candidates.stream()
                .anyMatch(same -> same.models().equals(advice.choice().models())
                        && Advice.asGood(same, best, others.tasks(), MARGIN));
    }

    private static RunTable table(List<RecordedTask> tasks, List<String> models, boolean checked) {
        Map<String, List<RunTable.Run>> runs = new LinkedHashMap<>();
        models.forEach(model -> runs.put(
                model,
                tasks.stream()
                        .map(task -> task.run(model).orElseThrow())
                        .map(run -> {
                            double score = Objects.requireNonNull(run.score());
                            return new RunTable.Run(
                                    score,
                                    Objects.requireNonNull(run.costUsd()).doubleValue(),
                                    checked ? Double.valueOf(score + (1 - score) / 4) : null);
                        })
                        .toList()));
        return new RunTable(runs, checked);
    }

    private static long percent(int part, int whole) {
        return Math.round(100.0 * part / whole);
    }
}
