package dev.turnout.engine.internal.allowance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.turnout.engine.internal.call.Spending.Claim;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Price;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The most that one attempt can cost. */
public final class WorstCase {
    private static final int DEFAULT_OUTPUT_LIMIT = 8192;

    /** The JSON string that asks for the one-hour cache, however it is escaped. */
    private static final Pattern ONE_HOUR = Pattern.compile("\"(?:1|\\\\u0031)(?:h|\\\\u0068)\"");

    private WorstCase() {}

    /** Whether calls to this target cost the key nothing, and so are never blocked. */
    public static boolean free(PricedTarget target) {
        return target.flatRate() || UsageLevel.FREE.describes(target);
    }

    /** The limit for a request that has none. */
    public static int outputLimit(PricedTarget target) {
        Integer most = mostOutput(target);
        return most == null ? DEFAULT_OUTPUT_LIMIT : most;
    }

    /** The whole prompt at its dearest rate, and the whole output. It refuses a call whose cost has no bound. */
    static BigDecimal of(Claim claim) throws CallException {
        return of(claim, "a key with an allowance");
    }

    /** The same, where a refusal is to name another payer. */
    public static BigDecimal of(Claim claim, String payer) throws CallException {
        PricedTarget target = claim.target();
        Price price = target.price().orElseThrow(() -> unbounded(target, payer, "has no known price", "price"));
        if (!claim.serviceTier().equals("normal") && target.tariff().configured() == null) {
            throw unbounded(target, payer, "has no known price on the " + claim.serviceTier() + " tier", "price");
        }
        Integer output = claim.outputTokens() == null ? mostOutput(target) : claim.outputTokens();
        if (output == null) {
            throw unbounded(target, payer, "is sent no output limit", "max_output_tokens");
        }
        long prompt = claim.promptTokens();
        BigDecimal input = Stream.of(price.input(), price.cacheRead(), price.cacheWrite())
                .map(rate -> highest(rate, prompt))
                .reduce(BigDecimal.ZERO, BigDecimal::max);
        BigDecimal oneHour = highest(price.cacheWrite1h(), prompt);
        if (oneHour.compareTo(input) > 0
                && ONE_HOUR.matcher(new String(claim.body(), ISO_8859_1)).find()) {
            input = oneHour;
        }
        return input.multiply(BigDecimal.valueOf(prompt))
                .add(highest(price.output(), prompt).multiply(BigDecimal.valueOf(output)))
                .movePointLeft(6);
    }

    /** The real prompt may be any size up to the ceiling, and so in any tier below it. */
    private static BigDecimal highest(Price.Rate rate, long promptCeiling) {
        return rate.tiers().stream()
                .filter(tier -> tier.start() < promptCeiling)
                .map(Price.Tier::price)
                .max(Comparator.naturalOrder())
                .orElse(BigDecimal.ZERO)
                .max(rate.base());
    }

    private static @Nullable Integer mostOutput(PricedTarget target) {
        return target instanceof ModelTarget model ? model.answering().maxOutputTokens() : null;
    }

    private static CallException unbounded(PricedTarget target, String payer, String problem, String setting) {
        return new CallException(
                CallException.Kind.LIMIT,
                403,
                "price_unknown",
                "The target %s (%s) %s, so %s cannot use it. Set its %s in the routes file."
                        .formatted(target.name(), target.model(), problem, payer, setting));
    }
}
