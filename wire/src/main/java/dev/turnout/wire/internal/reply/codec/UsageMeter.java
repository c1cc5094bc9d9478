package dev.turnout.wire.internal.reply.codec;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.billing.ServiceTiers;
import dev.turnout.wire.internal.json.JsonFields;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a provider has said so far about a call's tokens and its bill. */
public final class UsageMeter {
    /** Far above any real count, and low enough that sums of counts cannot overflow. */
    private static final long MAX_COUNT = 1L << 40;

    private static final int MAX_COST_SCALE = 40;
    private static final Pattern MODEL_ID = Pattern.compile("[\\w~][\\w.:/@~-]{0,127}");

    private final Map<BilledItem, Long> items = new EnumMap<>(BilledItem.class);
    private @Nullable Usage usage;
    private @Nullable BigDecimal cost;
    private @Nullable String tier;
    private @Nullable String region;
    private String model = "";
    private boolean fellBack;
    private @Nullable String refusal;
    private List<BillingReport.Run> otherRuns = List.of();

    public @Nullable Usage usage() {
        return usage;
    }

    /** All but the token counts, as it stands now. */
    public BillingReport billing() {
        String named = model.isEmpty() ? null : modelId(model);
        return new BillingReport(cost, tier, region, named, fellBack, refusal, otherRuns, Map.copyOf(items));
    }

    /** A provider's name for a model, if that is safe to put on a receipt. */
    public static String modelId(String name) {
        return MODEL_ID.matcher(name).matches() ? name : "unknown";
    }

    /** Takes the model that the reply names. */
    public void readModel(String name) {
        if (!name.isEmpty() && !fellBack) {
            model = name;
        }
    }

    /** Takes the model that the reply says has replaced the one that was asked for. */
    public void readFallback(String name) {
        model = name.isEmpty() ? "unknown" : name;
        fellBack = true;
    }

    /** Takes Anthropic's {@code inference_geo}. Models that predate it report {@code not_available}. */
    public void readRegion(String name) {
        if (JsonFields.isIdentifier(name)) {
            region = name.equals("not_available") ? "global" : name;
        }
    }

    public void refusedBeforeOutput(String category) {
        refusal = category;
    }

    public void reportOtherRuns(List<BillingReport.Run> runs) {
        otherRuns = List.copyOf(runs);
    }

    /** Sets how many of an item there have been in all. */
    public void reportItem(BilledItem item, long count) {
        if (count > 0) {
            items.put(item, count);
        } else {
            items.remove(item);
        }
    }

    /** No real call uses no tokens: zeros are what servers send when they have not counted. */
    public void report(Usage counted) {
        if (counted.prompt() + counted.output() > 0) {
            usage = counted;
        }
    }

    /** Reads the price that OpenRouter, Perplexity or xAI put in a usage object. */
    public void readCost(JsonNode counts) {
        JsonNode stated = counts.path("cost");
        BigDecimal charged = amount(stated.isObject() ? stated.path("total_cost") : stated);
        BigDecimal ticks = amount(counts.path("cost_in_usd_ticks"));
        if (charged != null && counts.path("is_byok").booleanValue(false)) {
            // With the user's own vendor key OpenRouter's cost is only its fee.
            BigDecimal vendor = amount(counts.path("cost_details").path("upstream_inference_cost"));
            cost = vendor == null ? null : charged.add(vendor);
        } else if (charged != null) {
            cost = charged;
        } else if (ticks != null) {
            cost = ticks.movePointLeft(10);
        }
    }

    /** Reads a tier. A name such as {@code auto} says nothing of what ran. */
    public void readTier(String name) {
        String named = ServiceTiers.of(name);
        tier = named == null ? tier : named;
    }

    /** The first of the fields that holds a plausible count above zero, or else 0. */
    public static long count(JsonNode counts, String... fields) {
        for (String field : fields) {
            BigDecimal value = amount(counts.path(field));
            if (value != null && value.signum() > 0) {
                return value.longValue();
            }
        }
        return 0;
    }

    private static @Nullable BigDecimal amount(JsonNode value) {
        if (!value.isNumber()) {
            return null;
        }
        BigDecimal amount = value.decimalValue();
        boolean plausible = Math.abs((long) amount.scale()) <= MAX_COST_SCALE
                && amount.signum() >= 0
                && amount.compareTo(BigDecimal.valueOf(MAX_COUNT)) <= 0;
        return plausible ? amount : null;
    }
}
