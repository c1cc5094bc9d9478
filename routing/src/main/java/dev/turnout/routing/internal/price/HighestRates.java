package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.wire.internal.billing.BilledItem;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The highest rates at which one request could be billed. None of its prices has long-context tiers.
 *
 * @param fallbacks models that may each run once, after the target's own model has been billed
 * @param advisors models that may each run once for every use of the advisor tool
 * @param fees dollars for one use of each declared tool whose fee is known
 */
public record HighestRates(Price own, List<Run> fallbacks, List<Run> advisors, Map<BilledItem, BigDecimal> fees) {
    /** Another model's rates, and the output limit that the request sets for that model, if it sets one. */
    public record Run(Price price, @Nullable Integer maxTokens) {}
}
