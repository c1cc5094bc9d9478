package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Estimates a turn's cost had the whole session run on the route's dearest target. In doubt it assumes the cheaper
 * case, so that it understates the saving.
 */
public record BaselineCost(List<Target> targets, Turn.@Nullable Previous previous, Instant now) {
    /** Providers keep a prompt cached for five minutes, and cache none shorter than 1,024 tokens. */
    private static final Duration CACHE_LIFETIME = Duration.ofMinutes(5);

    private static final long SHORTEST_CACHED = 1024;

    /** The vendors that have a flex tier charge half price on it. */
    private static final BigDecimal FLEX_SHARE = new BigDecimal("0.5");

    /** Null when the answer's usage or any rival's price is unknown. */
    public @Nullable BigDecimal of(Target served, List<Receipt.Attempt> calls, String tier) {
        Receipt.Attempt answer = calls.stream()
                .filter(call -> call.purpose() == Receipt.Purpose.ANSWER)
                .findFirst()
                .orElse(null);
        if (answer == null) {
            return null;
        }
        if (served.flatRate() || targets.size() == 1) {
            return answer.costUsd();
        }
        Usage usage = answer.usage();
        if (usage == null || targets.stream().anyMatch(target -> !priceable(target, served, answer))) {
            return null;
        }
        Usage uncached = Usage.of(usage.prompt(), usage.output());
        Target dearest = targets.stream()
                .max(Comparator.comparing((Target target) -> cost(target, uncached, answer))
                        .thenComparing(served::equals))
                .orElse(served);
        boolean stayed = previous != null && previous.target().equals(served.name());
        Usage imagined = dearest.equals(served) && stayed ? usage : withCache(usage);
        if ((dearest.equals(served) && imagined.equals(usage))
                || dearest.price().isEmpty()) {
            return answer.costUsd();
        }
        // The dearest target would have been asked for the same discount, and would have paid the same fees.
        BigDecimal tokens = cost(dearest, imagined, answer);
        return answer.extras().stream()
                .filter(extra -> extra.model() == null)
                .map(Receipt.Extra::costUsd)
                .filter(Objects::nonNull)
                .reduce(tier.equals(ServiceTiers.FLEX) ? tokens.multiply(FLEX_SHARE) : tokens, BigDecimal::add)
                .stripTrailingZeros();
    }

    private static boolean priceable(Target target, Target served, Receipt.Attempt answer) {
        return target.price().isPresent() || (target.equals(served) && answer.costUsd() != null);
    }

    /** Only the served target can lack a price here, and then its provider reported the cost. */
    private static BigDecimal cost(Target target, Usage usage, Receipt.Attempt answer) {
        return target.price().map(price -> price.cost(usage)).orElseGet(() -> Objects.requireNonNull(answer.costUsd()));
    }

    /** The same tokens, with as much read from the cache as the previous turn would have left there. */
    private Usage withCache(Usage usage) {
        Usage before = previous == null ? null : previous.usage();
        if (previous == null
                || before == null
                || before.prompt() < SHORTEST_CACHED
                || before.prompt() > usage.prompt()
                || previous.time().plus(CACHE_LIFETIME).isBefore(now)) {
            return usage;
        }
        long read = Math.max(usage.cacheRead(), before.prompt());
        long rest = usage.prompt() - read;
        long written = Math.min(rest, usage.cacheWrite() + usage.cacheWrite1h());
        return new Usage(rest - written, read, written, 0, usage.output(), usage.reasoning());
    }
}
