package dev.turnout.wire.internal.reply.event;

import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a provider has said so far about a call's tokens, cost and speed. */
public final class Meter {
    /** Far above any real count, and low enough that sums of counts cannot overflow. */
    private static final long MAX_COUNT = 1L << 40;

    private static final int MAX_COST_SCALE = 40;
    private static final Map<String, String> OPENAI_TIERS = Map.of(
            "default", "normal",
            "standard", "normal",
            "on_demand", "normal",
            "flex", "normal",
            "scale", "normal",
            "priority", "fast",
            "fast", "fast",
            "ultrafast", "ultrafast");

    private @Nullable Usage usage;
    private @Nullable BigDecimal cost;
    private @Nullable String tier;

    public @Nullable Usage usage() {
        return usage;
    }

    public @Nullable BigDecimal cost() {
        return cost;
    }

    public @Nullable String tier() {
        return tier;
    }

    /** No real call uses no tokens: zeros are what servers send when they have not counted. */
    public void report(Usage counted) {
        if (counted.prompt() + counted.output() > 0) {
            usage = counted;
        }
    }

    /** Reads a usage object of Chat ({@code prompt}, {@code completion}) or Responses ({@code input}, {@code output}). */
    public void readOpenAi(JsonNode counts, String inputName, String outputName) {
        if (!counts.isObject()) {
            return;
        }
        JsonNode details = counts.path(inputName + "_tokens_details");
        long prompt = count(counts, inputName + "_tokens");
        // The later names are DeepSeek's, Moonshot's, and those of proxies in front of Anthropic.
        long read = Math.max(
                count(details, "cached_tokens"),
                count(counts, "prompt_cache_hit_tokens", "cached_tokens", "cache_read_input_tokens"));
        long written = Math.max(
                count(details, "cache_write_tokens", "cache_creation_input_tokens"),
                count(counts, "cache_creation_input_tokens"));
        // Cache counts above the prompt cannot be parts of it, so that server counts them beside it.
        long fresh = read + written > prompt ? prompt : prompt - read - written;
        long output = count(counts, outputName + "_tokens");
        long reasoning = Math.max(
                count(counts.path(outputName + "_tokens_details"), "reasoning_tokens"),
                count(counts, "reasoning_tokens"));
        // Gemini and xAI leave reasoning out of the output count, but bill it and add it to the total.
        long apart = prompt == 0 ? 0 : Math.max(0, count(counts, "total_tokens") - fresh - read - written - output);
        output += apart;
        report(new Usage(fresh, read, written, 0, output, Math.min(output, Math.max(reasoning, apart))));
        readCost(counts);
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

    /** Reads a tier by OpenAI's names. Others, such as {@code auto}, say nothing of what ran. */
    public void readTier(String name) {
        tier = OPENAI_TIERS.getOrDefault(name, tier);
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
