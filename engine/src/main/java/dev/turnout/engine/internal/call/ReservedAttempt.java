package dev.turnout.engine.internal.call;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.price.Tariff.Charge;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.request.CallOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One attempt's reservation, from the caps that it is sent with to what is counted when it ends. */
final class ReservedAttempt {
    /** The margin for output that was under way, and that never arrived. */
    private static final long TOKENS_UNDER_WAY = 2048;

    /** Many models reason without showing it. They are taken to have written this fast from the start. */
    private static final long HIDDEN_TOKENS_PER_SECOND = 250;

    /** Counted for each use of a provider's tool whose fee is unknown. */
    private static final BigDecimal ASSUMED_FEE = new BigDecimal("0.25");

    /**
     * How far an attempt got.
     *
     * @param seenTokens a bound on the output that arrived
     * @param ended whether the provider itself ended the reply, with its last event or with an error
     * @param whole whether the reported usage is final
     */
    record Progress(long seenTokens, Duration elapsed, boolean ended, boolean whole) {}

    /** What goes on the receipt. */
    record Settlement(
            @Nullable String spendSource, @Nullable BigDecimal estimate) {}

    private final SpendingLimit.Reservation reservation;
    private final @Nullable CostBound bound;
    private final CallOptions.Caps caps;

    /** The bound is null where nothing limits the attempt. */
    ReservedAttempt(SpendingLimit.Reservation reservation, @Nullable CostBound bound) {
        this.reservation = reservation;
        this.bound = bound;
        this.caps = bound == null ? CallOptions.Caps.NONE : bound.capsWithin(reservation.amount());
    }

    CallOptions.Caps caps() {
        return caps;
    }

    /** Gives back what the prompt has turned out not to cost. */
    void promptReported(Usage usage) {
        if (bound != null) {
            reservation.shrink(bound.costAfter(usage, caps));
        }
    }

    /** The failure of a reply that ended at the output limit, if that limit was a cap and not the request's own. */
    @Nullable
    CallException failureAt(StopReason reason) {
        return reason != StopReason.LENGTH || caps.outputTokens() == null
                ? null
                : reservation.refusal(String.format(
                        Locale.ROOT,
                        "had room for only %,d tokens of output, and the reply was cut off there.",
                        caps.outputTokens()));
    }

    /** Ends the reservation of an attempt that was never sent. */
    void release() {
        reservation.settle(BigDecimal.ZERO, false);
    }

    /** Ends it in full, when nothing is known of the attempt. */
    void forfeit() {
        reservation.settle(reservation.amount(), true);
    }

    Settlement settle(Charge charge, @Nullable Usage usage, Progress progress) {
        if (charge.usd() != null || bound == null) {
            return new Settlement(
                    reservation.settle(Objects.requireNonNullElse(charge.usd(), BigDecimal.ZERO), false), null);
        }
        BigDecimal estimate = estimate(bound, charge, usage, progress).stripTrailingZeros();
        return new Settlement(reservation.settle(estimate, true), estimate);
    }

    private BigDecimal estimate(CostBound bound, Charge charge, @Nullable Usage usage, Progress progress) {
        if (usage != null && progress.whole()) {
            BigDecimal extras = charge.extras().stream()
                    .map(extra -> estimate(bound, extra))
                    .reduce(BigDecimal.ZERO, BigDecimal::add);
            return bound.tokenCost(usage, usage.output()).add(extras).max(charge.known());
        }
        long output = bound.outputTokens(caps);
        if (progress.ended() || bound.stopsOnDisconnect()) {
            long hidden = progress.elapsed().toSeconds() * HIDDEN_TOKENS_PER_SECOND;
            long written = Math.max(Math.max(progress.seenTokens(), hidden), usage == null ? 0 : usage.output());
            output = Math.min(output, written + TOKENS_UNDER_WAY);
        }
        return bound.tokenCost(usage, output).add(bound.extrasCost(caps));
    }

    private static BigDecimal estimate(CostBound bound, Receipt.Extra extra) {
        if (extra.costUsd() != null) {
            return extra.costUsd();
        }
        if (extra.usage() != null) {
            return bound.tokenCost(extra.usage(), extra.usage().output());
        }
        boolean tokens = extra.item().endsWith("_input") || extra.item().endsWith("_output");
        return tokens
                ? BigDecimal.ZERO
                : ASSUMED_FEE.multiply(BigDecimal.valueOf(Objects.requireNonNullElse(extra.count(), 1L)));
    }
}
