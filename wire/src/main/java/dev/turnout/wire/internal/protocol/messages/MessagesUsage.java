package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.billing.BillingReport.Run;
import dev.turnout.wire.internal.billing.ServiceTiers;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.UsageMeter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The usage of one Messages reply. A later counter replaces the earlier one; an absent one keeps its value. */
final class MessagesUsage {
    private static final List<String> INPUTS =
            List.of("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");

    private final UsageMeter meter;
    private final ObjectNode counts = Json.object();

    /** The category of each refusal that made the provider fall back, in order. */
    private final List<String> refusals = new ArrayList<>();

    private long searches;
    private long executions;

    MessagesUsage(UsageMeter meter) {
        this.meter = meter;
    }

    void read(ObjectNode update) {
        // Some compatible servers end with every input counter at zero, which no real prompt is.
        if (INPUTS.stream().allMatch(field -> UsageMeter.count(update, field) == 0)) {
            INPUTS.stream()
                    .filter(field -> update.has(field) && counts.has(field))
                    .forEach(field -> update.set(field, counts.get(field)));
        }
        JsonFields.update(counts, update);
        meter.readCost(counts);
        meter.readRegion(JsonFields.text(counts, "inference_geo"));
        meter.readTier(tier());
        report();
    }

    /** Notes a content block that bears on the bill. */
    void readBlock(ObjectNode block) {
        String type = JsonFields.text(block, "type");
        if (type.equals("fallback")) {
            refusals.add(category(block.path("trigger")));
            meter.readFallback(JsonFields.text(block.path("to"), "model"));
            report();
        } else if (type.equals("server_tool_use")) {
            String name = JsonFields.text(block, "name");
            searches += name.equals("web_search") ? 1 : 0;
            executions += name.endsWith("code_execution") ? 1 : 0;
            report();
        }
    }

    /** Notes that the reply ended as a refusal, with these {@code stop_details}. */
    void readRefusal(JsonNode details) {
        if (output() == 0) {
            meter.refusedBeforeOutput(category(details));
        }
    }

    private void report() {
        List<ObjectNode> iterations = JsonFields.objects(counts, "iterations");
        // Compaction is billed, but the top-level counters leave it out.
        meter.report(ofType("compaction", iterations).map(MessagesUsage::of).reduce(of(counts), MessagesUsage::sum));

        List<Run> others = new ArrayList<>();
        ofType("fallback_message", iterations).findFirst().ifPresent(answer -> {
            meter.readFallback(JsonFields.text(answer, "model"));
            others.addAll(declined(iterations, JsonFields.text(answer, "model")));
        });
        ofType("advisor_message", iterations)
                .forEach(advice -> others.add(
                        new Run(false, UsageMeter.modelId(JsonFields.text(advice, "model")), of(advice), null)));
        meter.reportOtherRuns(others);

        // The final count leaves out failed searches, which are free. Until it comes, the blocks are counted.
        JsonNode uses = counts.path("server_tool_use");
        boolean counted = uses.has("web_search_requests");
        meter.reportItem(BilledItem.WEB_SEARCH, counted ? UsageMeter.count(uses, "web_search_requests") : searches);
        // Code execution is free beside web search or web fetch, which run code to filter their results.
        boolean free = searches > 0 || UsageMeter.count(uses, "web_search_requests", "web_fetch_requests") > 0;
        meter.reportItem(BilledItem.CODE_EXECUTION, free ? 0 : executions);
    }

    /** One run for each model that declined. A model that used the provider's tools has several iterations. */
    private List<Run> declined(List<ObjectNode> iterations, String answering) {
        Map<String, Usage> byModel = new LinkedHashMap<>();
        ofType("message", iterations)
                .filter(iteration -> !JsonFields.text(iteration, "model").equals(answering))
                .forEach(iteration ->
                        byModel.merge(JsonFields.text(iteration, "model"), of(iteration), MessagesUsage::sum));
        List<Run> runs = new ArrayList<>();
        byModel.forEach((model, usage) -> {
            String category = runs.size() < refusals.size() ? refusals.get(runs.size()) : "unknown";
            runs.add(new Run(
                    true,
                    model.isEmpty() ? null : UsageMeter.modelId(model),
                    usage,
                    usage.output() == 0 ? category : null));
        });
        return runs;
    }

    /** Anthropic's priority tier is capacity bought in advance. Only its speed says that a call ran fast. */
    private String tier() {
        String speed = JsonFields.text(counts, "speed");
        String capacity = JsonFields.text(counts, "service_tier");
        if (speed.isEmpty() || speed.equals("standard")) {
            return capacity.equals("priority") ? ServiceTiers.RESERVED : capacity.isEmpty() ? speed : capacity;
        }
        return speed;
    }

    private static Stream<ObjectNode> ofType(String type, List<ObjectNode> iterations) {
        return iterations.stream()
                .filter(iteration -> JsonFields.text(iteration, "type").equals(type));
    }

    private static String category(JsonNode refusal) {
        String category = JsonFields.text(refusal, "category");
        return category.isEmpty() ? "none" : category;
    }

    long output() {
        return UsageMeter.count(counts, "output_tokens");
    }

    private static Usage of(JsonNode counts) {
        JsonNode lifetimes = counts.path("cache_creation");
        long hour = UsageMeter.count(lifetimes, "ephemeral_1h_input_tokens");
        long written = counts.hasNonNull("cache_creation_input_tokens")
                ? UsageMeter.count(counts, "cache_creation_input_tokens")
                : hour + UsageMeter.count(lifetimes, "ephemeral_5m_input_tokens");
        long output = UsageMeter.count(counts, "output_tokens");
        return new Usage(
                UsageMeter.count(counts, "input_tokens"),
                UsageMeter.count(counts, "cache_read_input_tokens"),
                Math.max(0, written - hour),
                Math.min(written, hour),
                output,
                Math.min(output, UsageMeter.count(counts.path("output_tokens_details"), "thinking_tokens")));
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
