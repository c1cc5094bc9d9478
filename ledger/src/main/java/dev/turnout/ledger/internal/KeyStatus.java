package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a key stands at one moment, and so whether a call fits. */
public record KeyStatus(List<Reading> readings, Balance credit, boolean keepGoing) {
    /** A limit, what has been spent of it, how much of that is an estimate, and what calls in flight may yet spend. */
    public record Balance(BigDecimal limit, BigDecimal spent, BigDecimal estimated, BigDecimal reserved) {
        /** What is not spent. */
        public BigDecimal left() {
            return limit.subtract(spent).max(BigDecimal.ZERO);
        }

        /** What is neither spent nor reserved. */
        public BigDecimal free() {
            return left().subtract(reserved).max(BigDecimal.ZERO);
        }

        Balance afterSpending(BigDecimal cost, boolean estimate) {
            return new Balance(limit, spent.add(cost), estimate ? estimated.add(cost) : estimated, reserved);
        }
    }

    /** One allowance in its present window. A session's never resets. */
    public record Reading(
            Allowance allowance, Balance balance, @Nullable Instant resetsAt) {}

    /** What can be done about a call. */
    public sealed interface Fit {
        /** It may go ahead, on these amounts of the allowances and of the credit. */
        record Paid(BigDecimal included, BigDecimal credit) implements Fit {
            public BigDecimal amount() {
                return included.add(credit);
            }

            /** The part of a cost that the credit pays. */
            public BigDecimal creditFor(BigDecimal cost) {
                return credit.signum() == 0
                        ? BigDecimal.ZERO
                        : cost.subtract(included).max(BigDecimal.ZERO);
            }
        }

        /** It fits once other calls have given back enough of their reservations. */
        record Crowded(Reading by) implements Fit {}

        /** It does not fit what is left. */
        record Spent(Reading by) implements Fit {}
    }

    public KeyStatus {
        readings = List.copyOf(readings);
    }

    /** Credit pays only for what an allowance cannot: a call that is merely crowded out waits its turn. */
    public Fit fit(Demand demand, boolean topTier) {
        Reading tightest = tightest(topTier, Balance::left).orElse(null);
        if (tightest == null) {
            return new Fit.Paid(demand.most(), BigDecimal.ZERO);
        }
        Reading busiest = tightest(topTier, Balance::free).orElseThrow();
        BigDecimal left = tightest.balance().left();
        BigDecimal free = busiest.balance().free();
        BigDecimal creditLeft = keepGoing ? credit.left() : BigDecimal.ZERO;
        BigDecimal creditFree = keepGoing && free.compareTo(left) == 0 ? credit.free() : BigDecimal.ZERO;
        if (!demand.fits(left.add(creditLeft))) {
            return new Fit.Spent(covering(topTier)
                    .filter(each -> !demand.fits(each.balance().left()))
                    .max(Comparator.comparing(each -> each.resetsAt() == null ? Instant.MAX : each.resetsAt()))
                    .orElseThrow());
        }
        return demand.grant(left.add(creditLeft), free.add(creditFree))
                .<Fit>map(amount -> new Fit.Paid(amount.min(free), amount.subtract(amount.min(free))))
                .orElseGet(() -> new Fit.Crowded(busiest));
    }

    /** The allowance that has the least room for a call. */
    public Optional<Reading> tightest(boolean topTier, Function<Balance, BigDecimal> room) {
        return covering(topTier).min(Comparator.comparing(each -> room.apply(each.balance())));
    }

    KeyStatus afterSpending(BigDecimal cost, boolean estimate, boolean topTier, Fit.Paid paid) {
        BigDecimal fromCredit = paid.creditFor(cost);
        List<Reading> after = readings.stream()
                .map(each -> each.allowance().covers(topTier)
                        ? new Reading(
                                each.allowance(),
                                each.balance().afterSpending(cost.subtract(fromCredit), estimate),
                                each.resetsAt())
                        : each)
                .toList();
        return new KeyStatus(
                after, fromCredit.signum() == 0 ? credit : credit.afterSpending(fromCredit, estimate), keepGoing);
    }

    private Stream<Reading> covering(boolean topTier) {
        return readings.stream().filter(each -> each.allowance().covers(topTier));
    }
}
