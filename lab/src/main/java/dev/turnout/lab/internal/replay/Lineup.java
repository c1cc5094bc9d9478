package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.Progress;
import dev.turnout.lab.internal.stats.Bootstrap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Makes the policies that a replay shows from the figures of its tasks. */
final class Lineup {
    private record Entrant(String name, boolean bound, List<Trial> trials) {}

    private final List<Trials.Task> tasks;
    private final Survey survey;
    private final boolean standIns;
    private final Progress progress;
    private final List<Trial> weak;
    private final List<Trial> strong;
    private final Comparison comparison;

    /** @param standIns whether each route was walked under the fixed judges, weak then strong, and not under its own */
    Lineup(List<Trials.Task> tasks, Survey survey, boolean standIns, Bootstrap bootstrap, Progress progress) {
        this.tasks = tasks;
        this.survey = survey;
        this.standIns = standIns;
        this.progress = progress;
        this.weak = tasks.stream().map(Trials.Task::weak).toList();
        this.strong = tasks.stream().map(Trials.Task::strong).toList();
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

    Results.Swept swept(Sweep sweep) {
        List<Results.Point> points = new ArrayList<>();
        int route = 1;
        for (BigDecimal value : sweep.routes().keySet()) {
            progress.show("Comparing settings", route, sweep.routes().size());
            routed(route++).forEach(entrant -> points.add(new Results.Point(value, sumUp(entrant))));
        }
        return new Results.Swept(sweep.key(), points);
    }

    private Policy sumUp(Entrant entrant) {
        progress.show("Resampling: " + entrant.name());
        return comparison.sumUp(entrant.name(), entrant.bound(), entrant.trials());
    }

    private List<Entrant> routed(int route) {
        List<Trial> first = comparison.each(task -> tasks.get(task).routed(route, 0));
        if (!standIns) {
            return List.of(new Entrant(Policy.ROUTE, false, first));
        }
        List<Trial> alarmed = comparison.each(task -> tasks.get(task).routed(route, 1));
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
