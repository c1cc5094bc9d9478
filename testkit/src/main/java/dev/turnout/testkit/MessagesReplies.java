package dev.turnout.testkit;

import static dev.turnout.testkit.Json.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class MessagesReplies implements ReplyFormat {
    private static final Map<Integer, String> ERROR_TYPES = Map.of(
            401, "authentication_error",
            402, "billing_error",
            403, "permission_error",
            404, "not_found_error",
            413, "request_too_large",
            429, "rate_limit_error",
            504, "timeout_error",
            529, "overloaded_error");

    @Override
    public ObjectNode body(ResolvedReply answer) {
        FakeReply reply = answer.reply();
        List<ObjectNode> content = new ArrayList<>();
        if (reply.reasoning != null) {
            content.add(thinking(reply.reasoning, Signatures.of(answer.request().model(), reply.reasoning)));
        }
        if (!reply.deltas.isEmpty()) {
            content.add(object("type", "text", "text", answer.text()));
        }
        for (int i = 0; i < reply.calls.size(); i++) {
            content.add(toolUse(answer, i, input(reply.calls.get(i))));
        }
        return answer.withUsage(message(answer, content, stopReason(answer)), usage(answer.usage()));
    }

    @Override
    public List<Event> events(ResolvedReply answer) {
        FakeReply reply = answer.reply();
        FakeUsage usage = answer.usage();
        List<Event> events = new ArrayList<>();
        ObjectNode started = message(answer, List.of(), null);
        if (reply.reportsUsage) {
            started.set("usage", usage(usage).put("output_tokens", 1).without("output_tokens_details"));
        }
        events.add(Event.opening(object("type", "message_start", "message", started)));
        events.add(Event.opening(object("type", "ping")));
        int index = 0;
        if (reply.reasoning != null) {
            int at = index++;
            String signature = Signatures.of(answer.request().model(), reply.reasoning);
            start(events, at, thinking("", ""));
            FakeReply.words(reply.reasoning)
                    .forEach(word -> events.add(Event.delta(1, delta(at, "thinking_delta", "thinking", word))));
            events.add(Event.structure(() -> delta(at, "signature_delta", "signature", signature)));
            stop(events, at);
        }
        if (!reply.deltas.isEmpty()) {
            int at = index++;
            start(events, at, object("type", "text", "text", ""));
            reply.deltas.forEach(text -> events.add(Event.delta(reply.repeats, delta(at, "text_delta", "text", text))));
            stop(events, at);
        }
        for (int i = 0; i < reply.calls.size(); i++) {
            int at = index++;
            start(events, at, toolUse(answer, i, object()));
            ResolvedReply.halves(reply.calls.get(i).arguments())
                    .forEach(half -> events.add(Event.delta(1, delta(at, "input_json_delta", "partial_json", half))));
            stop(events, at);
        }
        ObjectNode ending = object("stop_reason", stopReason(answer), "stop_sequence", null);
        events.add(Event.closing(() -> answer.withUsage(
                object("type", "message_delta", "delta", ending), usage(usage).without("cache_creation"))));
        events.add(Event.closing(() -> object("type", "message_stop")));
        return events;
    }

    @Override
    public ObjectNode errorBody(FakeError error) {
        String type =
                ERROR_TYPES.getOrDefault(error.status(), error.status() >= 500 ? "api_error" : "invalid_request_error");
        return object("type", "error", "error", object("type", type, "message", error.message()));
    }

    private static void start(List<Event> events, int index, ObjectNode block) {
        events.add(
                Event.structure(() -> object("type", "content_block_start", "index", index, "content_block", block)));
    }

    private static void stop(List<Event> events, int index) {
        events.add(Event.structure(() -> object("type", "content_block_stop", "index", index)));
    }

    private static ObjectNode delta(int index, String type, String field, String value) {
        return object("type", "content_block_delta", "index", index, "delta", object("type", type, field, value));
    }

    private static ObjectNode thinking(String text, String signature) {
        return object("type", "thinking", "thinking", text, "signature", signature);
    }

    private static ObjectNode toolUse(ResolvedReply answer, int index, JsonNode input) {
        String name = answer.reply().calls.get(index).name();
        return object("type", "tool_use", "id", answer.callId("toolu_", index), "name", name, "input", input);
    }

    private static JsonNode input(FakeCall call) {
        try {
            return call.arguments().isEmpty() ? object() : Json.MAPPER.readTree(call.arguments());
        } catch (JacksonException cutShort) {
            // A buffered message has no way to carry half a JSON value.
            return object();
        }
    }

    private static ObjectNode message(ResolvedReply answer, List<ObjectNode> content, @Nullable String stopReason) {
        return object("id", "msg_" + answer.serial(), "type", "message", "role", "assistant", "model", answer.model())
                .setAll(object("content", content, "stop_reason", stopReason, "stop_sequence", null));
    }

    private static ObjectNode usage(FakeUsage usage) {
        ObjectNode writes = object("ephemeral_5m_input_tokens", usage.cacheWrite())
                .put("ephemeral_1h_input_tokens", usage.cacheWrite1h());
        return object("input_tokens", usage.input())
                .put("cache_creation_input_tokens", usage.cacheWrite() + usage.cacheWrite1h())
                .put("cache_read_input_tokens", usage.cacheRead())
                .set("cache_creation", writes)
                .put("output_tokens", usage.output())
                .set("output_tokens_details", object("thinking_tokens", usage.reasoning()));
    }

    private static String stopReason(ResolvedReply answer) {
        return switch (answer.stop()) {
            case END -> "end_turn";
            case TOOL_USE -> "tool_use";
            case LENGTH -> "max_tokens";
            case FILTERED -> "refusal";
        };
    }
}
