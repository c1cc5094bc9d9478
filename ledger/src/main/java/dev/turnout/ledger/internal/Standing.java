package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a key stands at one moment, and so whether a call fits. */
public record Standing(List<Reading> readings, Balance credit, boolean keepGoing) {
    /** A limit, what has been spent of it, and what calls in flight may yet spend. */
    public record Balance(BigDecimal limit, BigDecimal spent, BigDecimal reserved) {
        /** What is not spent. */
        public BigDecimal left() {
            return limit.subtract(spent).max(BigDecimal.ZERO);
        }

        /** What is neither spent nor reserved. */
        public BigDecimal free() {
            return left().subtract(reserved).max(BigDecimal.ZERO);
        }

        Balance afterSpending(BigDecimal cost) {
            return new Balance(limit, spent.add(cost), reserved);
        }
    }

    /** One allowance in its present window. A session's never resets. */
    public record Reading(
            Allowance allowance, Balance balance, @Nullable Instant resetsAt) {}

    /** What can be done about a call. */
    public sealed interface Fit {
        /** It may go ahead. */
        record Paid(boolean fromCredit) implements Fit {}

        /** It fits once other calls have given back enough of their reservations. */
        record Crowded(Reading by) implements Fit {}

        /** It does not fit what is left. */
        record Spent(Reading by) implements Fit {}
    }

    public Standing {
        readings = List.copyOf(readings);
    }

    /** Credit pays only for what an allowance cannot: a call that is merely crowded out waits its turn. */
    public Fit fit(BigDecimal amount, boolean topTier) {
        Optional<Reading> spent = lastToReset(amount, topTier, Balance::left);
        if (spent.isEmpty()) {
            return lastToReset(amount, topTier, Balance::free)
                    .<Fit>map(Fit.Crowded::new)
                    .orElseGet(() -> new Fit.Paid(false));
        }
        if (!keepGoing || credit.left().compareTo(amount) < 0) {
            return new Fit.Spent(spent.get());
        }
        return credit.free().compareTo(amount) < 0 ? new Fit.Crowded(spent.get()) : new Fit.Paid(true);
    }

    Standing afterSpending(BigDecimal cost, boolean topTier, boolean fromCredit) {
        if (fromCredit) {
            return new Standing(readings, credit.afterSpending(cost), keepGoing);
        }
        List<Reading> after = readings.stream()
                .map(each -> each.allowance().covers(topTier)
                        ? new Reading(each.allowance(), each.balance().afterSpending(cost), each.resetsAt())
                        : each)
                .toList();
        return new Standing(after, credit, keepGoing);
    }

    private Optional<Reading> lastToReset(BigDecimal amount, boolean topTier, Function<Balance, BigDecimal> room) {
        return readings.stream()
                .filter(each -> each.allowance().covers(topTier))
                .filter(each -> room.apply(each.balance()).compareTo(amount) < 0)
                .max(Comparator.comparing(each -> each.resetsAt() == null ? Instant.MAX : each.resetsAt()));
    }
}
