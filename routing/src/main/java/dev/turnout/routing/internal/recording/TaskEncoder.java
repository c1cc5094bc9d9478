package dev.turnout.routing.internal.recording;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes one task. Unlike a request for a provider, a recording is not repaired: unanswered calls and error flags
 * stay. Signatures and blocks that only one format has are left out.
 */
final class TaskEncoder {
    private TaskEncoder() {}

    static ObjectNode encode(RecordedTask task) {
        ObjectNode line = Json.object().put("version", Recordings.VERSION).put("id", task.id());
        if (task.suite() != null) {
            line.put("suite", task.suite());
        }
        task.tools().forEach(tool -> tool(tool, line.withArrayProperty("tools").addObject()));
        task.messages().forEach(message -> message(message, line.withArrayProperty("messages")));
        task.runs().forEach(run -> run(run, line.withArrayProperty("runs").addObject()));
        return line;
    }

    private static void tool(Tool tool, ObjectNode entry) {
        ObjectNode function =
                entry.put("type", "function").putObject("function").put("name", tool.name());
        if (tool.description() != null) {
            function.put("description", tool.description());
        }
        function.set("parameters", Json.MAPPER.readTree(tool.schema()));
    }

    private static void run(RecordedRun run, ObjectNode entry) {
        entry.put("model", run.model()).put("score", run.score());
        if (run.checkPassed() != null) {
            entry.put("check_passed", run.checkPassed());
        }
        if (run.costUsd() != null) {
            entry.put("cost_usd", run.costUsd());
        }
        for (RecordedMessage recorded : run.messages()) {
            ObjectNode message = message(recorded.message(), entry.withArrayProperty("messages"));
            if (recorded.restart()) {
                message.put("restart", true);
            }
            if (recorded.model() != null) {
                message.put("model", recorded.model());
            }
            if (recorded.usage() != null) {
                usage(recorded.usage(), message.putObject("usage"));
            }
            if (recorded.costUsd() != null) {
                message.withObjectProperty("usage").put("cost_usd", recorded.costUsd());
            }
        }
    }

    private static void usage(Usage usage, ObjectNode entry) {
        entry.put("prompt_tokens", usage.prompt()).put("completion_tokens", usage.output());
        detail(entry, "prompt_tokens_details", "cached_tokens", usage.cacheRead());
        detail(entry, "prompt_tokens_details", "cache_write_tokens", usage.cacheWrite());
        detail(entry, "prompt_tokens_details", "cache_write_1h_tokens", usage.cacheWrite1h());
        detail(entry, "completion_tokens_details", "reasoning_tokens", usage.reasoning());
    }

    private static void detail(ObjectNode usage, String group, String key, long tokens) {
        if (tokens > 0) {
            usage.withObjectProperty(group).put(key, tokens);
        }
    }

    /** Adds a message's entries, its tool results first, and returns the first of them. */
    private static ObjectNode message(Message message, ArrayNode entries) {
        int first = entries.size();
        for (Part.ToolResult result : message.parts(Part.ToolResult.class)) {
            ObjectNode entry = entries.addObject().put("role", "tool").put("tool_call_id", result.callId());
            content(result.content(), entry);
            if (result.error()) {
                entry.put("is_error", true);
            }
        }
        if (entries.size() == first || !message.parts().stream().allMatch(Part.ToolResult.class::isInstance)) {
            ObjectNode entry =
                    entries.addObject().put("role", message.role().name().toLowerCase(Locale.ROOT));
            content(message.parts(), entry);
            String reasoning = message.parts(Part.Reasoning.class).stream()
                    .map(Part.Reasoning::text)
                    .collect(Collectors.joining("\n\n"));
            if (!reasoning.isBlank()) {
                entry.put("reasoning_content", reasoning);
            }
            for (Part.ToolCall call : message.parts(Part.ToolCall.class)) {
                entry.withArrayProperty("tool_calls")
                        .addObject()
                        .put("id", call.id())
                        .put("type", "function")
                        .putObject("function")
                        .put("name", call.name())
                        .put("arguments", call.arguments());
            }
        }
        return (ObjectNode) entries.get(first);
    }

    private static void content(List<Part> parts, ObjectNode entry) {
        if (parts.stream().noneMatch(part -> part instanceof Part.Image || part instanceof Part.Document)) {
            entry.put("content", Part.textOf(parts));
            return;
        }
        ArrayNode blocks = entry.putArray("content");
        for (Part part : parts) {
            if (part instanceof Part.Text text) {
                blocks.addObject().put("type", "text").put("text", text.text());
            } else if (part instanceof Part.Image image) {
                blocks.addObject()
                        .put("type", "image_url")
                        .putObject("image_url")
                        .put("url", image.url());
            } else if (part instanceof Part.Document document) {
                blocks.addObject()
                        .put("type", "file")
                        .putObject("file")
                        .put("filename", document.filename())
                        .put(document.url().startsWith("data:") ? "file_data" : "file_url", document.url());
            }
        }
    }
}
