package dev.turnout.wire.internal.billing;

import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a reply has said, beyond its token counts, that bears on the bill. A null means that it has not said.
 *
 * @param cost what the provider says that it charged, in US dollars
 * @param tier one of {@link ServiceTiers}
 * @param model the model that the reply names
 * @param fellBack whether the reply says that this model took the place of the one that was asked for
 * @param refusal the category of a refusal that came before any output
 * @param otherRuns the model runs that the reply's usage leaves out
 * @param items how many uses or tokens of each item there were
 */
public record BillingReport(
        @Nullable BigDecimal cost,
        @Nullable String tier,
        @Nullable String region,
        @Nullable String model,
        boolean fellBack,
        @Nullable String refusal,
        List<Run> otherRuns,
        Map<BilledItem, Long> items) {
    public static final BillingReport NONE =
            new BillingReport(null, null, null, null, false, null, List.of(), Map.of());

    /**
     * A run of a model that did not give the answer: it declined, or else it advised the one that did.
     *
     * @param model null for the model that was asked for
     * @param refusal the category of the refusal, if it declined before any output
     */
    public record Run(
            boolean declined,
            @Nullable String model,
            Usage usage,
            @Nullable String refusal) {}

    /** The tier that ran. A provider that names none is taken to have done as it was asked. */
    public String tierGiven(BillingOptions asked) {
        return tier != null ? tier : asked.tier() != null ? asked.tier() : ServiceTiers.NORMAL;
    }

    /** The model that answered in place of the one that was asked for, or null if none did. */
    public @Nullable String fallbackModel(String askedModel, BillingOptions asked) {
        // OpenRouter marks no fallback, and only names the model. Its list may begin with the first choice.
        boolean listed = model != null
                && !model.equals(askedModel)
                && asked.fallbacks().stream().anyMatch(other -> model.equals(other.model()));
        return fellBack || listed ? model : null;
    }
}
