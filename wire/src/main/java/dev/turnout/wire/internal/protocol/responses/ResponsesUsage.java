package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.protocol.openai.OpenAiUsage;
import dev.turnout.wire.internal.reply.codec.UsageMeter;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The usage of one Responses reply, with the uses of the provider's own tools. */
final class ResponsesUsage {
    private final UsageMeter meter;
    private final Map<BilledItem, Long> streamed = new EnumMap<>(BilledItem.class);

    ResponsesUsage(UsageMeter meter) {
        this.meter = meter;
    }

    /** Counts a finished output item. */
    void readItem(JsonNode output) {
        BilledItem item = billed(output);
        if (item != null) {
            meter.reportItem(item, streamed.merge(item, 1L, Long::sum));
        }
    }

    void read(JsonNode response) {
        JsonNode usage = response.path("usage");
        OpenAiUsage.read(meter, usage, "input", "output");
        meter.readTier(JsonFields.text(response, "service_tier"));
        meter.readModel(JsonFields.text(response, "model"));

        // Servers leave items out of the final output, or out of the events, so the higher count stands.
        Map<BilledItem, Long> listed = new EnumMap<>(BilledItem.class);
        for (JsonNode output : JsonFields.objects(response, "output")) {
            BilledItem item = billed(output);
            if (item != null) {
                listed.merge(item, 1L, Long::sum);
            }
        }
        listed.forEach((item, count) -> meter.reportItem(item, Math.max(count, streamed.getOrDefault(item, 0L))));
        JsonNode searches = response.path("tool_usage").path("web_search");
        if (usage.isObject() && searches.has("num_requests")) {
            meter.reportItem(BilledItem.WEB_SEARCH, UsageMeter.count(searches, "num_requests"));
        }
    }

    private static @Nullable BilledItem billed(JsonNode output) {
        return switch (JsonFields.text(output, "type")) {
            case "web_search_call" -> {
                // Opening a page and finding text in it are free.
                String action = JsonFields.text(output.path("action"), "type");
                yield action.isEmpty() || action.equals("search") ? BilledItem.WEB_SEARCH : null;
            }
            case "file_search_call" -> BilledItem.FILE_SEARCH;
            case "x_search_call" -> BilledItem.SOCIAL_SEARCH;
            case "code_interpreter_call" -> BilledItem.CODE_EXECUTION;
            case "shell_call" ->
                JsonFields.text(output.path("environment"), "type").startsWith("container")
                        ? BilledItem.CODE_EXECUTION
                        : null;
            case "image_generation_call" -> BilledItem.IMAGE_GENERATION;
            default -> null;
        };
    }
}
