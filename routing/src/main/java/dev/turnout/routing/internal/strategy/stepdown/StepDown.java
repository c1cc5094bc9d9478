package dev.turnout.routing.internal.strategy.stepdown;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Price;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The dear model reads a warm prompt cache at a discount, and the cheap one must first read the whole prompt at full
 * price. This objects to a move that would not earn that back within some turns like the last.
 *
 * @param turns 0 never objects
 */
public record StepDown(int turns, Target from, Target to) {
    public static final String KEY = "step_down_payback_turns";

    private static final Duration CACHE_LIFETIME = Duration.ofMinutes(5);
    private static final Duration LONG_CACHE_LIFETIME = Duration.ofHours(1);

    public static StepDown read(Settings.Value turns, Target from, Target to) {
        StepDown stepDown = new StepDown(turns.integerOr(0, 0), from, to);
        for (Target target : List.of(from, to)) {
            if (stepDown.turns > 0 && price(target).isEmpty()) {
                throw turns.error(
                        "needs the price of the target " + target.name() + ": give it a price, or remove this");
            }
        }
        return stepDown;
    }

    /** Why this turn should stay where the last one was, if it should. */
    public Optional<Decision> objection(Turn turn) {
        if (turns == 0) {
            return Optional.empty();
        }
        return turn.previous()
                .filter(previous -> previous.target().equals(from.name()))
                .flatMap(previous -> objection(previous.usage(), Duration.between(previous.time(), turn.time())));
    }

    /** The same, after a call with this usage that ended so long ago. */
    public Optional<Decision> objection(@Nullable Usage last, Duration idle) {
        if (turns == 0 || last == null || from.flatRate() || !cached(last, idle)) {
            return Optional.empty();
        }
        Usage warm = new Usage(0, last.prompt(), 0, 0, last.output(), 0);
        Usage cold = new Usage(0, 0, last.prompt(), 0, last.output(), 0);
        BigDecimal staying = cost(from, warm, turns);
        BigDecimal moving = cost(to, cold, 1).add(cost(to, warm, turns - 1));
        if (moving.compareTo(staying) <= 0) {
            return Optional.empty();
        }
        String reason = "stays for the prompt cache: over %d turn%s, %s would cost $%s against $%s"
                .formatted(turns, turns == 1 ? "" : "s", to.name(), dollars(moving), dollars(staying));
        return Optional.of(Decision.of(from, reason).from("cache_kept"));
    }

    private static boolean cached(Usage last, Duration idle) {
        return last.prompt() > last.input()
                && idle.compareTo(last.cacheWrite1h() > 0 ? LONG_CACHE_LIFETIME : CACHE_LIFETIME) < 0;
    }

    private static Optional<Price> price(Target target) {
        return target.flatRate() ? Optional.of(Price.FREE) : target.price();
    }

    private static BigDecimal cost(Target target, Usage usage, int times) {
        return price(target).orElseThrow().cost(usage).multiply(BigDecimal.valueOf(times));
    }

    private static String dollars(BigDecimal amount) {
        return amount.stripTrailingZeros().toPlainString();
    }
}
