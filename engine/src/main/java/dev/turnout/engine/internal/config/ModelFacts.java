package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.price.PriceTable;
import org.jspecify.annotations.Nullable;

/** What the user has said about a model at a provider. A null leaves it to the table of models. */
public record ModelFacts(
        @Nullable PriceTable price,
        boolean subscription,
        @Nullable UsageLevel level,
        @Nullable Integer contextWindow,
        @Nullable Integer maxOutputTokens) {
    public static final ModelFacts NONE = new ModelFacts(null, false, null, null, null);

    static ModelFacts read(Settings target) {
        ModelFacts billing = readBilling(target);
        return new ModelFacts(
                billing.price,
                billing.subscription,
                target.get("usage_level")
                        .optional()
                        .map(level -> level.oneOf(UsageLevel.class))
                        .orElse(null),
                positive(target.get("context_window")),
                positive(target.get("max_output_tokens")));
    }

    /** The keys that a decision target has too. */
    static ModelFacts readBilling(Settings target) {
        Settings.Value billing = target.get("billing");
        return new ModelFacts(
                target.get("price")
                        .optional()
                        .map(price -> PriceTable.read(price.table()))
                        .orElse(null),
                billing.present() && billing.oneOf("metered", "subscription").equals("subscription"),
                null,
                null,
                null);
    }

    public ModelFacts with(PriceTable otherPrice) {
        return new ModelFacts(otherPrice, subscription, level, contextWindow, maxOutputTokens);
    }

    private static @Nullable Integer positive(Settings.Value value) {
        return value.present() ? value.integer(1) : null;
    }
}
