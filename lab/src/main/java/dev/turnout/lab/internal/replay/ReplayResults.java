package dev.turnout.lab.internal.replay;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a replay found.
 *
 * @param judge {@code real}, {@code stand_in} or {@code none}
 * @param notReplayed why the route has no figures
 * @param recordedScore the mean of the scores attached to live traffic, of which there are {@code scoredTasks}
 */
record ReplayResults(
        int version,
        String recording,
        String weak,
        String strong,
        boolean live,
        int tasks,
        int tasksLeftOut,
        int scoredTasks,
        @Nullable Double recordedScore,
        String routeId,
        String backend,
        String judge,
        LiveJudges.@Nullable Bill judgeCalls,
        @Nullable String notReplayed,
        long seed,
        List<Policy> policies,
        @Nullable Swept sweep) {
    static final int VERSION = 1;
    static final String REAL = "real";
    static final String STAND_IN = "stand_in";

    record Swept(String key, List<Point> points) {}

    record Point(BigDecimal value, @JsonUnwrapped Policy policy) {}

    Optional<Policy> find(String name) {
        return policies.stream().filter(policy -> policy.name().equals(name)).findFirst();
    }

    Policy alone(Side side) {
        return find(side.id()).orElseThrow();
    }

    boolean scored() {
        return alone(Side.WEAK).score() != null;
    }

    /** Those of the route itself, and of its sweep. */
    Stream<Policy> allPolicies() {
        return Stream.concat(
                policies.stream(),
                sweep == null ? Stream.empty() : sweep.points().stream().map(Point::policy));
    }
}
