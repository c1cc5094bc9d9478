package dev.turnout.lab.internal.savings;

import static dev.turnout.lab.internal.savings.TranscriptReader.count;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Claude Code writes a line for each block of a reply. They repeat its usage, whose output count grows. */
final class ClaudeCodeReader implements TranscriptReader {
    private final Listener listener;
    private final boolean subAgentsFile;
    private final List<Part> reply = new ArrayList<>();

    /** Results may stand between the lines of one reply. */
    private final List<Part> results = new ArrayList<>();

    private @Nullable JsonNode fullest;
    private Instant time = Instant.EPOCH;
    private String project = "unknown";
    private final Map<String, SessionTotal> totals = new HashMap<>();

    ClaudeCodeReader(Path file, Listener listener) {
        this.listener = listener;
        this.subAgentsFile = String.valueOf(file.getFileName()).startsWith("agent-");
    }

    @Override
    public String client() {
        return "claude";
    }

    @Override
    public void read(JsonNode line) {
        JsonNode content = line.path("message").path("content");
        project = line.path("cwd").stringValue(project);
        switch (line.path("type").stringValue("")) {
            case "assistant" -> {
                if (fullest != null && !idOf(fullest).equals(idOf(line))) {
                    end();
                }
                if (fullest == null || output(line) >= output(fullest)) {
                    fullest = line;
                }
                for (JsonNode block : content) {
                    if (block.path("type").stringValue("").equals("tool_use")) {
                        reply.add(new Part.ToolCall(
                                block.path("id").stringValue(""),
                                block.path("name").stringValue(""),
                                block.path("input").toString()));
                    }
                }
            }
            case "user" -> {
                int before = results.size();
                for (JsonNode block : content) {
                    if (block.has("tool_use_id")) {
                        results.add(new Part.ToolResult(
                                block.path("tool_use_id").stringValue(""),
                                List.of(new Part.Text(TranscriptReader.textOf(block.path("content")))),
                                block.path("is_error").booleanValue(false)));
                    }
                }
                if (results.size() == before) {
                    results.add(new Part.Text("(the user speaks)"));
                }
            }
            case "system" -> {
                if (line.path("subtype").stringValue("").equals("compact_boundary")) {
                    end();
                    listener.compacted();
                }
            }
            case "cost-state" -> {
                // Without the split of cache writes, the total cannot be compared with the replies.
                if (line.has("startTime")
                        && line.path("modelUsage")
                                .valueStream()
                                .allMatch(usage -> usage.has("cacheCreationEphemeral1hInputTokens"))) {
                    totals.put(line.path("sessionId").stringValue(""), total(line));
                }
            }
            default -> {}
        }
    }

    @Override
    public void end() {
        if (fullest != null) {
            bill(fullest);
            listener.message(new Message(Role.ASSISTANT, List.copyOf(reply)));
        }
        if (!results.isEmpty()) {
            listener.message(new Message(Role.USER, List.copyOf(results)));
        }
        fullest = null;
        reply.clear();
        results.clear();
    }

    @Override
    public Map<String, SessionTotal> totals() {
        return totals;
    }

    private SessionTotal total(JsonNode line) {
        end();
        Map<String, Usage> byModel = new HashMap<>();
        line.path("modelUsage").forEachEntry((model, usage) -> {
            long forAnHour = count(usage, "cacheCreationEphemeral1hInputTokens");
            byModel.put(
                    model.replace("[1m]", ""),
                    new Usage(
                            count(usage, "inputTokens"),
                            count(usage, "cacheReadInputTokens"),
                            Math.max(0, count(usage, "cacheCreationInputTokens") - forAnHour),
                            forAnHour,
                            count(usage, "outputTokens"),
                            count(usage, "thinkingTokens")));
        });
        return new SessionTotal(line.path("startTime").asString(""), time, project, byModel);
    }

    private void bill(JsonNode line) {
        JsonNode usage = line.path("message").path("usage");
        String model = line.path("message").path("model").stringValue("unknown");
        if (!usage.isObject() || model.equals("<synthetic>")) {
            return;
        }
        time = TranscriptReader.timeOf(line, time);
        listener.call(call(line, idOf(line), model, usage, true));
        // The top-level counts are those of the reply's own messages alone.
        int index = 0;
        for (JsonNode run : usage.path("iterations")) {
            if (Set.of("advisor_message", "compaction")
                    .contains(run.path("type").stringValue(""))) {
                listener.call(
                        call(line, idOf(line) + "/" + index++, run.path("model").stringValue(model), run, false));
            }
        }
    }

    private BilledCall call(JsonNode line, String id, String model, JsonNode usage, boolean turn) {
        long forAnHour = count(usage.path("cache_creation"), "ephemeral_1h_input_tokens");
        long written = Math.max(
                count(usage, "cache_creation_input_tokens") - forAnHour,
                count(usage.path("cache_creation"), "ephemeral_5m_input_tokens"));
        return new BilledCall(
                List.of(id),
                null,
                line.path("sessionId").stringValue(""),
                time,
                model,
                usage.path("speed").stringValue("").equals("fast") ? ServiceTiers.FAST : ServiceTiers.NORMAL,
                new Usage(
                        count(usage, "input_tokens"),
                        count(usage, "cache_read_input_tokens"),
                        written,
                        forAnHour,
                        count(usage, "output_tokens"),
                        count(usage.path("output_tokens_details"), "thinking_tokens")),
                count(usage.path("server_tool_use"), "web_search_requests"),
                line.path("cwd").stringValue("unknown"),
                subAgentsFile || line.path("isSidechain").booleanValue(false),
                turn);
    }

    /** A copy keeps the message's id, but may have another request's id, or none. */
    private static String idOf(JsonNode line) {
        return line.path("message")
                .path("id")
                .stringValue(
                        line.path("requestId").stringValue(line.path("uuid").stringValue("")));
    }

    private static long output(JsonNode line) {
        return count(line.path("message").path("usage"), "output_tokens");
    }
}
