package dev.turnout.wire.internal.protocol.openai;

import static dev.turnout.wire.internal.reply.codec.UsageMeter.count;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.reply.codec.UsageMeter;
import tools.jackson.databind.JsonNode;

/** Token counts as OpenAI and its imitators report them. */
public final class OpenAiUsage {
    private OpenAiUsage() {}

    /** Reads a usage object of Chat ({@code prompt}, {@code completion}) or Responses ({@code input}, {@code output}). */
    public static void read(UsageMeter meter, JsonNode counts, String inputName, String outputName) {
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
        long longLived = Math.min(written, count(details.path("cache_write_tokens_details"), "ttl_12h_tokens"));
        meter.report(new Usage(
                fresh, read, written - longLived, longLived, output, Math.min(output, Math.max(reasoning, apart))));
        JsonNode outputDetails = counts.path(outputName + "_tokens_details");
        meter.reportItem(BilledItem.AUDIO_INPUT, count(details, "audio_tokens"));
        meter.reportItem(BilledItem.IMAGE_INPUT, count(details, "image_tokens"));
        meter.reportItem(BilledItem.AUDIO_OUTPUT, count(outputDetails, "audio_tokens"));
        meter.reportItem(BilledItem.IMAGE_OUTPUT, count(outputDetails, "image_tokens"));
        meter.readCost(counts);
    }
}
