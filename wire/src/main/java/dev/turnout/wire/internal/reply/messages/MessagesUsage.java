package dev.turnout.wire.internal.reply.messages;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Meter;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The usage of one Messages reply. A later counter replaces the earlier one; an absent one keeps its value. */
final class MessagesUsage {
    private static final List<String> INPUTS =
            List.of("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");

    private final Meter meter;
    private final ObjectNode counts = Json.object();
    private Usage compaction = Usage.of(0, 0);

    MessagesUsage(Meter meter) {
        this.meter = meter;
    }

    void read(ObjectNode update) {
        // Some compatible servers end with every input counter at zero, which no real prompt is.
        if (INPUTS.stream().allMatch(field -> Meter.count(update, field) == 0)) {
            INPUTS.stream()
                    .filter(field -> update.has(field) && counts.has(field))
                    .forEach(field -> update.set(field, counts.get(field)));
        }
        Nodes.update(counts, update);
        // Compaction is billed, but the top-level counters leave it out.
        if (update.hasNonNull("iterations")) {
            compaction = Nodes.objects(update, "iterations").stream()
                    .filter(iteration -> Nodes.text(iteration, "type").equals("compaction"))
                    .map(MessagesUsage::of)
                    .reduce(Usage.of(0, 0), MessagesUsage::sum);
        }
        meter.report(sum(of(counts), compaction));
        meter.readCost(counts);
        // Anthropic's service tier is about capacity. Only its speed says that a call ran fast.
        String speed = Nodes.text(counts, "speed");
        meter.readTier(speed.isEmpty() && counts.hasNonNull("service_tier") ? "standard" : speed);
    }

    long output() {
        return Meter.count(counts, "output_tokens");
    }

    private static Usage of(JsonNode counts) {
        JsonNode lifetimes = counts.path("cache_creation");
        long hour = Meter.count(lifetimes, "ephemeral_1h_input_tokens");
        long written = counts.hasNonNull("cache_creation_input_tokens")
                ? Meter.count(counts, "cache_creation_input_tokens")
                : hour + Meter.count(lifetimes, "ephemeral_5m_input_tokens");
        long output = Meter.count(counts, "output_tokens");
        return new Usage(
                Meter.count(counts, "input_tokens"),
                Meter.count(counts, "cache_read_input_tokens"),
                Math.max(0, written - hour),
                Math.min(written, hour),
                output,
                Math.min(output, Meter.count(counts.path("output_tokens_details"), "thinking_tokens")));
    }

    private static Usage sum(Usage a, Usage b) {
        return new Usage(
                a.input() + b.input(),
                a.cacheRead() + b.cacheRead(),
                a.cacheWrite() + b.cacheWrite(),
                a.cacheWrite1h() + b.cacheWrite1h(),
                a.output() + b.output(),
                a.reasoning() + b.reasoning());
    }

    /** A usage object for a client. */
    static ObjectNode write(Usage usage) {
        ObjectNode counts = Json.object()
                .put("input_tokens", usage.input())
                .put("cache_creation_input_tokens", usage.cacheWrite() + usage.cacheWrite1h())
                .put("cache_read_input_tokens", usage.cacheRead())
                .put("output_tokens", usage.output());
        if (usage.reasoning() > 0) {
            counts.putObject("output_tokens_details").put("thinking_tokens", usage.reasoning());
        }
        return counts;
    }
}
