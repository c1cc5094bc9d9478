package dev.turnout.routing.internal.strategy.random;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws each turn's target independently. One with weight 0 is never drawn and never stands in. */
final class RandomRouter implements Router {
    private static final double MAX_WEIGHT = 1e18;

    private record Share(Target target, double weight) {}

    private final List<Share> shares;
    private final double total;
    private final RandomGenerator random;

    private RandomRouter(List<Share> shares, RandomGenerator random) {
        this.shares = shares;
        this.total = shares.stream().mapToDouble(Share::weight).sum();
        this.random = random;
    }

    static Router read(Settings route) {
        List<Target> targets =
                route.get("targets").list().stream().map(Settings.Value::target).toList();
        if (targets.isEmpty() || Set.copyOf(targets).size() < targets.size()) {
            throw route.error("targets", "needs at least one target, each listed once");
        }
        List<Double> weights = route.get("weights")
                .optional()
                .map(given -> given.list().stream()
                        .map(weight -> weight.number(0, MAX_WEIGHT))
                        .toList())
                .orElse(Collections.nCopies(targets.size(), 1.0));
        if (weights.size() != targets.size() || weights.stream().noneMatch(weight -> weight > 0)) {
            throw route.error("weights", "needs one weight for each target, and at least one above 0");
        }
        Settings.Value seed = route.get("seed");
        return new RandomRouter(
                IntStream.range(0, targets.size())
                        .mapToObj(i -> new Share(targets.get(i), weights.get(i)))
                        .filter(share -> share.weight() > 0)
                        .toList(),
                seed.present() ? new SplittableRandom(seed.integer(0, Long.MAX_VALUE)) : new SplittableRandom());
    }

    @Override
    public Outcome route(Turn turn) {
        Share drawn = draw();
        return new Outcome.Send(
                Stream.concat(Stream.of(drawn), shares.stream())
                        .distinct()
                        .map(Share::target)
                        .toList(),
                List.of(),
                Decision.of(
                        drawn.target(),
                        String.format(
                                Locale.ROOT, "drawn at random, with a %.1f%% chance", 100 * drawn.weight() / total)));
    }

    private synchronized Share draw() {
        double point = random.nextDouble(total);
        for (Share share : shares) {
            point -= share.weight();
            if (point < 0) {
                return share;
            }
        }
        return shares.getLast();
    }
}
