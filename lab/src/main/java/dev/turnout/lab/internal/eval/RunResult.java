package dev.turnout.lab.internal.eval;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.turnout.routing.Receipt;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One try at a task, as the journal keeps it.
 *
 * @param counted false where something other than the model spoiled it
 * @param score from 0 to 1; null where nothing scores the task
 * @param checkPassed what the check that a user would have said of the work, if it ran
 * @param remark why it did not count or did not pass; may be empty
 */
record RunResult(
        boolean counted,
        @Nullable Double score,
        String remark,
        List<Use> uses,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean checkPassed) {
    /** The calls to one target. Failed attempts are not among {@code calls}, but their cost is in {@code usd}. */
    record Use(String target, boolean judge, long calls, long failed, long unpriced, BigDecimal usd) {
        static Use of(Receipt.Attempt call, boolean onlyJudges) {
            int failed = call.purpose() == Receipt.Purpose.FAILED || call.error() != null ? 1 : 0;
            return new Use(
                    call.label(),
                    onlyJudges || call.purpose() == Receipt.Purpose.JUDGE,
                    1 - failed,
                    failed,
                    call.costUsd() == null ? 1 : 0,
                    Objects.requireNonNullElse(call.costUsd(), BigDecimal.ZERO));
        }

        /** One for each target and role, judges last. */
        static List<Use> merged(Stream<Use> uses) {
            return List.copyOf(
                    uses.collect(Collectors.toMap(use -> use.judge + use.target, use -> use, Use::plus, TreeMap::new))
                            .values());
        }

        private Use plus(Use other) {
            return new Use(
                    target,
                    judge,
                    calls + other.calls,
                    failed + other.failed,
                    unpriced + other.unpriced,
                    usd.add(other.usd));
        }
    }

    BigDecimal knownCost() {
        return uses.stream().map(Use::usd).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Null when any call's is unknown. */
    @Nullable
    BigDecimal cost() {
        return uses.stream().anyMatch(use -> use.unpriced() > 0) ? null : knownCost();
    }
}
