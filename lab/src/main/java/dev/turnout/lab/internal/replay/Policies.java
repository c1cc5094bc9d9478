package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.stats.Bootstrap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Makes the policies that a replay shows from the figures of its tasks. */
final class Policies {
    private record Entrant(String name, boolean bound, List<TaskResult> trials) {}

    private final List<TaskReplayer.Task> tasks;
    private final RecordingSummary survey;
    private final boolean standIns;
    private final ProgressMeter progress;
    private final List<TaskResult> weak;
    private final List<TaskResult> strong;
    private final Comparison comparison;

    /** @param standIns whether each route was walked under the fixed judges, weak then strong, and not under its own */
    Policies(
            List<TaskReplayer.Task> tasks,
            RecordingSummary survey,
            boolean standIns,
            Bootstrap bootstrap,
            ProgressMeter progress) {
        this.tasks = tasks;
        this.survey = survey;
        this.standIns = standIns;
        this.progress = progress;
        this.weak = tasks.stream().map(TaskReplayer.Task::weak).toList();
        this.strong = tasks.stream().map(TaskReplayer.Task::strong).toList();
        this.comparison = new Comparison(weak, strong, bootstrap);
    }

    List<Policy> policies(boolean withRoute) {
        List<Entrant> routed = withRoute ? routed(0) : List.of();
        List<Entrant> entrants = new ArrayList<>();
        entrants.add(new Entrant(Side.WEAK.id(), false, weak));
        entrants.add(new Entrant(Side.STRONG.id(), false, strong));
        if (survey.scored()) {
            Entrant oracle = new Entrant(Policy.ORACLE, true, comparison.oracle());
            Entrant matched = routed.isEmpty() ? oracle : routed.getFirst();
            entrants.add(oracle);
            entrants.add(new Entrant(Policy.RANDOM, false, comparison.randomMix(matched.trials())));
        }
        if (survey.live()) {
            entrants.add(new Entrant(
                    Policy.RECORDED,
                    false,
                    comparison.each(
                            task -> Objects.requireNonNull(tasks.get(task).recorded()))));
        }
        entrants.addAll(routed);
        return entrants.stream().map(this::sumUp).toList();
    }

    ReplayResults.Swept swept(Sweep sweep) {
        List<ReplayResults.Point> points = new ArrayList<>();
        int route = 1;
        for (BigDecimal value : sweep.routes().keySet()) {
            progress.show("Comparing settings", route, sweep.routes().size());
            routed(route++).forEach(entrant -> points.add(new ReplayResults.Point(value, sumUp(entrant))));
        }
        return new ReplayResults.Swept(sweep.key(), points);
    }

    private Policy sumUp(Entrant entrant) {
        progress.show("Resampling: " + entrant.name());
        return comparison.sumUp(entrant.name(), entrant.bound(), entrant.trials());
    }

    private List<Entrant> routed(int route) {
        List<TaskResult> first = comparison.each(task -> tasks.get(task).routed(route, 0));
        if (!standIns) {
            return List.of(new Entrant(Policy.ROUTE, false, first));
        }
        List<TaskResult> alarmed = comparison.each(task -> tasks.get(task).routed(route, 1));
        if (!survey.scored()) {
            return List.of(
                    new Entrant(Policy.NEVER_JUDGE, true, first), new Entrant(Policy.ALWAYS_JUDGE, true, alarmed));
        }
        double share =
                IntStream.range(0, tasks.size()).filter(comparison::needsStrong).count() / (double) tasks.size();
        return List.of(
                new Entrant(
                        Policy.PERFECT_JUDGE,
                        true,
                        comparison.each(task -> (comparison.needsStrong(task) ? alarmed : first).get(task))),
                new Entrant(
                        Policy.RANDOM_JUDGE,
                        true,
                        comparison.each(task -> first.get(task).or(alarmed.get(task), share))));
    }
}
