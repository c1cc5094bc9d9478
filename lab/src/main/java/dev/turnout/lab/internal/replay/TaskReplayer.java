package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.routing.internal.turn.Route;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Plays each task of a recording under both models and every variant of the route, and keeps only the figures. */
final class TaskReplayer {
    /** Tasks under way at once while a real judge is waited for. Otherwise one, so that a seeded route repeats. */
    private static final int AT_ONCE = 4;

    /**
     * One task's figures.
     *
     * @param recorded what really happened, in live traffic
     * @param routed for each route, its course under each of the judges
     */
    record Task(
            TaskResult weak,
            TaskResult strong,
            @Nullable TaskResult recorded,
            @Nullable Double liveScore,
            List<List<RoutedRun>> routed) {
        TaskResult routed(int route, int judge) {
            return TaskResult.of(
                    routed.get(route).get(judge),
                    weak.assumed().score(),
                    strong.assumed().score());
        }
    }

    private final RecordingSummary survey;
    private final RecordedPrices prices;
    private final List<Route> routes;
    private final Map<String, Side> sides;
    private final List<Judges> judges;
    private final Instant now;
    private volatile @Nullable String unfit;

    TaskReplayer(
            RecordingSummary survey,
            RecordedPrices prices,
            List<Route> routes,
            Map<String, Side> sides,
            List<Judges> judges,
            Instant now) {
        this.survey = survey;
        this.prices = prices;
        this.routes = routes;
        this.sides = sides;
        this.judges = judges;
        this.now = now;
        if (routes.getFirst().backend().equals("advisor")) {
            unfit = "an advisor has turns redone, and a recording cannot say what a redone turn would be";
        }
    }

    /** Why the route has no figures, if it has none. */
    @Nullable
    String unfit() {
        return unfit;
    }

    List<Task> play(Path recording, ProgressMeter progress) {
        int atOnce = judges.getFirst() instanceof LiveJudges ? AT_ONCE : 1;
        List<Task> tasks = new ArrayList<>();
        Deque<CompletableFuture<Task>> running = new ArrayDeque<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Recordings.read(recording, task -> {
                if (running.size() == atOnce) {
                    tasks.add(running.remove().join());
                    progress.show("Replaying tasks", tasks.size(), survey.tasks());
                }
                if (survey.counts(task)) {
                    running.add(
                            CompletableFuture.supplyAsync(() -> survey.live() ? live(task) : paired(task), threads));
                }
            });
            running.forEach(task -> tasks.add(task.join()));
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        return tasks;
    }

    private Task paired(RecordedTask task) {
        RecordedRun weakRun = task.run(survey.weak()).orElseThrow();
        RecordedRun strongRun = task.run(survey.strong()).orElseThrow();
        Trajectory weak = Trajectory.of(RecordedCalls.of(task, weakRun), weakRun.costUsd(), prices.of(survey.weak()));
        Trajectory strong =
                Trajectory.of(RecordedCalls.of(task, strongRun), strongRun.costUsd(), prices.of(survey.strong()));
        return new Task(
                alone(Side.WEAK, weak, weakRun.score()),
                alone(Side.STRONG, strong, strongRun.score()),
                null,
                null,
                routed(weak, strong));
    }

    private Task live(RecordedTask task) {
        RecordedRun run = task.runs().getFirst();
        RecordedCalls script = RecordedCalls.of(task, run);
        Trajectory weak = Trajectory.repriced(script, survey.weak(), prices.of(survey.weak()));
        Trajectory strong = Trajectory.repriced(script, survey.strong(), prices.of(survey.strong()));
        return new Task(
                alone(Side.WEAK, weak, null),
                alone(Side.STRONG, strong, null),
                TaskResult.of(recorded(run, script), Double.NaN, Double.NaN),
                run.score(),
                routed(weak, strong));
    }

    private RoutedRun recorded(RecordedRun run, RecordedCalls script) {
        Map<RoutedRun.Choice, Double> turns = new LinkedHashMap<>();
        ReplayCost calls = ReplayCost.ZERO;
        for (RecordedCalls.Line line : script.lines()) {
            String model = Objects.requireNonNullElse(line.reply().model(), run.model());
            String name = model.equals(survey.weak())
                    ? Side.WEAK.id()
                    : model.equals(survey.strong()) ? Side.STRONG.id() : model;
            turns.merge(new RoutedRun.Choice(name, null), 1.0, Double::sum);
            calls = calls.plus(Trajectory.recorded(line, prices.of(model)).cost());
        }
        double strongShare = turns.getOrDefault(new RoutedRun.Choice(Side.STRONG.id(), null), 0.0)
                / script.lines().size();
        // Without the run's own total, its judges and discarded replies are missing from the sum.
        ReplayCost cost = run.costUsd() == null ? calls.asEstimate() : ReplayCost.recorded(run.costUsd());
        return new RoutedRun(
                strongShare,
                turns.size() > 1,
                cost,
                ReplayCost.UNKNOWN,
                ReplayCost.UNKNOWN,
                ReplayCost.ZERO,
                turns,
                0,
                false);
    }

    private TaskResult alone(Side side, Trajectory run, @Nullable Double score) {
        double own = survey.scored() && score != null ? score : Double.NaN;
        return TaskResult.of(RoutedRun.alone(side, run), own, own);
    }

    private List<List<RoutedRun>> routed(Trajectory weak, Trajectory strong) {
        try {
            return unfit != null
                    ? List.of()
                    : routes.stream()
                            .map(route -> judges.stream()
                                    .map(judge -> walk(weak, strong, route, judge))
                                    .toList())
                            .toList();
        } catch (UnsupportedReplayException e) {
            unfit = e.getMessage();
            return List.of();
        }
    }

    private RoutedRun walk(Trajectory weak, Trajectory strong, Route route, Judges judge) {
        RoutedRun course = new RouteSimulation(weak, strong, sides, judge).through(route, now);
        if (judge instanceof FixedJudge && course.unusableVerdicts() > 0) {
            throw new UnsupportedReplayException(
                    "its judge has verdicts of your own design, for which there is no stand-in. Drop --no-judge");
        }
        return course;
    }
}
