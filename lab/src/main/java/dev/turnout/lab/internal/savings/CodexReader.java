package dev.turnout.lab.internal.savings;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Codex writes the thread's running totals after each call, sometimes twice. Newer releases also write a record for
 * each call. A fork begins with a copy of its parent's lines under new times, so a call is also known by its totals.
 */
final class CodexReader implements TranscriptReader {
    private static final List<String> FIELDS = List.of(
            "input_tokens",
            "cached_input_tokens",
            "cache_write_input_tokens",
            "output_tokens",
            "reasoning_output_tokens");

    private final Listener listener;
    private final List<Part> reply = new ArrayList<>();
    private final List<Part> results = new ArrayList<>();
    private String thread = "";
    private String parent = "";
    private String project = "unknown";
    private String model = "unknown";
    private String tier = ServiceTiers.NORMAL;
    private boolean subAgent;
    private boolean hasRecords;
    private List<Long> totals = List.of();
    private Instant time = Instant.EPOCH;

    CodexReader(Listener listener) {
        this.listener = listener;
    }

    @Override
    public String client() {
        return "codex";
    }

    @Override
    public void read(JsonNode line) {
        JsonNode payload = line.path("payload");
        switch (line.path("type").stringValue("")) {
            case "session_meta" -> begin(payload);
            case "turn_context" -> {
                model = payload.path("model").stringValue(model);
                tier = Objects.requireNonNullElse(
                        ServiceTiers.of(payload.path("service_tier").stringValue("")), ServiceTiers.NORMAL);
            }
            case "response_item" -> item(payload);
            case "compacted" -> listener.compacted();
            case "token_usage_record" -> {
                hasRecords = true;
                model = payload.path("model").stringValue(model);
                totals = counts(payload.path("thread_token_usage"));
                bill(
                        line,
                        counts(payload.path("usage")),
                        payload.path("response_id").stringValue(""));
            }
            case "event_msg" -> {
                if (!hasRecords && payload.path("info").has("total_token_usage")) {
                    totalled(line, payload.path("info"));
                }
            }
            default -> {}
        }
    }

    /** Any further header is that of a parent, copied with its history. */
    private void begin(JsonNode header) {
        if (thread.isEmpty()) {
            thread = header.path("id").stringValue("unknown");
            project = header.path("cwd").stringValue(project);
            subAgent = header.path("source").has("subagent")
                    || header.path("thread_source").stringValue("").equals("subagent");
            parent = header.path("forked_from_id")
                    .stringValue(header.findPath("parent_thread_id").stringValue(""));
        } else if (parent.isEmpty() && !header.path("id").stringValue(thread).equals(thread)) {
            parent = header.path("id").stringValue("");
        }
    }

    private void totalled(JsonNode line, JsonNode info) {
        List<Long> before = totals;
        totals = counts(info.path("total_token_usage"));
        if (!totals.equals(before)) {
            List<Long> growth = IntStream.range(0, FIELDS.size())
                    .mapToObj(i -> totals.get(i) - (before.isEmpty() ? 0 : before.get(i)))
                    .toList();
            boolean restarted = before.isEmpty() || growth.stream().anyMatch(tokens -> tokens < 0);
            bill(
                    line,
                    !restarted
                            ? growth
                            : info.hasNonNull("last_token_usage") ? counts(info.path("last_token_usage")) : totals,
                    "");
        }
    }

    /** Its input includes what was cached, and its output the reasoning. */
    private void bill(JsonNode line, List<Long> used, String responseId) {
        time = TranscriptReader.timeOf(line, time);
        Usage usage = new Usage(
                Math.max(0, used.get(0) - used.get(1) - used.get(2)),
                used.get(1),
                used.get(2),
                0,
                used.get(3),
                used.get(4));
        listener.call(new BilledCall(
                responseId.isEmpty() ? List.of(thread + totals) : List.of(responseId, thread + totals),
                parent.isEmpty() ? null : parent + totals,
                thread,
                time,
                model,
                tier,
                usage,
                0,
                project,
                subAgent,
                true));
        listener.message(new Message(Role.ASSISTANT, List.copyOf(reply)));
        reply.clear();
        flushResults();
    }

    private void item(JsonNode item) {
        String id = item.path("call_id").stringValue("");
        switch (item.path("type").stringValue("")) {
            case "function_call", "custom_tool_call" ->
                reply.add(new Part.ToolCall(
                        id,
                        item.path("name").stringValue(""),
                        item.path("arguments").stringValue(item.path("input").stringValue(""))));
            case "function_call_output", "custom_tool_call_output" ->
                results.add(new Part.ToolResult(id, TranscriptReader.textOf(item.path("output"))));
            case "message" -> {
                if (item.path("role").stringValue("").equals("user")) {
                    results.add(new Part.Text("(the user speaks)"));
                }
            }
            default -> {}
        }
        // The totals of a call may come before or after the results of its tools.
        if (reply.isEmpty()) {
            flushResults();
        }
    }

    private void flushResults() {
        if (!results.isEmpty()) {
            listener.message(new Message(Role.USER, List.copyOf(results)));
        }
        results.clear();
    }

    private static List<Long> counts(JsonNode usage) {
        return FIELDS.stream()
                .map(field -> TranscriptReader.count(usage, field))
                .toList();
    }
}
