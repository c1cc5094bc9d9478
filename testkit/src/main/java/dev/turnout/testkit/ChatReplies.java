package dev.turnout.testkit;

import static dev.turnout.testkit.Json.object;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

final class ChatReplies implements ReplyFormat {
    @Override
    public ObjectNode body(ResolvedReply answer) {
        FakeReply reply = answer.reply();
        String text = answer.text();
        ObjectNode message = object("role", "assistant", "refusal", null);
        message.put("content", text.isEmpty() && !reply.calls.isEmpty() ? null : text);
        if (reply.reasoning != null) {
            message.put("reasoning_content", reply.reasoning);
        }
        for (int i = 0; i < reply.calls.size(); i++) {
            message.withArrayProperty("tool_calls")
                    .add(call(answer, i, reply.calls.get(i).arguments()));
        }
        ObjectNode choice = object("index", 0, "message", message, "logprobs", null, "finish_reason", finish(answer));
        return withUsage(answer, envelope(answer, "chat.completion", List.of(choice)));
    }

    @Override
    public List<Event> events(ResolvedReply answer) {
        FakeReply reply = answer.reply();
        List<Event> events = new ArrayList<>();
        events.add(Event.opening(chunk(answer, object("role", "assistant", "content", ""), null)));
        for (String word : FakeReply.words(reply.reasoning == null ? "" : reply.reasoning)) {
            events.add(Event.delta(1, chunk(answer, object("reasoning_content", word), null)));
        }
        for (String delta : reply.deltas) {
            events.add(Event.delta(reply.repeats, chunk(answer, object("content", delta), null)));
        }
        for (int i = 0; i < reply.calls.size(); i++) {
            ObjectNode opened = callChunk(answer, i, call(answer, i, ""));
            events.add(Event.structure(() -> opened));
            for (String half : ResolvedReply.halves(reply.calls.get(i).arguments())) {
                events.add(Event.delta(1, callChunk(answer, i, object("function", object("arguments", half)))));
            }
        }
        events.add(Event.closing(() -> chunk(answer, object(), finish(answer))));
        if (reply.reportsUsage
                && answer.request().json().at("/stream_options/include_usage").booleanValue(false)) {
            events.add(Event.closing(() -> withUsage(answer, envelope(answer, "chat.completion.chunk", List.of()))));
        }
        return events;
    }

    @Override
    public String frame(ObjectNode data, long sequence) {
        return "data: " + Json.MAPPER.writeValueAsString(data) + "\n\n";
    }

    @Override
    public String trailer() {
        return "data: [DONE]\n\n";
    }

    private static ObjectNode call(ResolvedReply answer, int index, String arguments) {
        ObjectNode function = object("name", answer.reply().calls.get(index).name(), "arguments", arguments);
        return object("id", answer.callId("call_", index), "type", "function", "function", function);
    }

    private static ObjectNode callChunk(ResolvedReply answer, int index, ObjectNode call) {
        return chunk(answer, object("tool_calls", List.of(object("index", index).setAll(call))), null);
    }

    private static ObjectNode chunk(ResolvedReply answer, ObjectNode delta, @Nullable String finish) {
        ObjectNode choice = object("index", 0, "delta", delta, "finish_reason", finish);
        return envelope(answer, "chat.completion.chunk", List.of(choice));
    }

    private static ObjectNode envelope(ResolvedReply answer, String kind, List<ObjectNode> choices) {
        return object("id", "chatcmpl-" + answer.serial(), "object", kind, "created", ResolvedReply.CREATED)
                .setAll(object("model", answer.model(), "choices", choices));
    }

    private static ObjectNode withUsage(ResolvedReply answer, ObjectNode parent) {
        return answer.withOpenAiUsage(parent, "prompt_tokens", "completion_tokens");
    }

    private static String finish(ResolvedReply answer) {
        return switch (answer.stop()) {
            case END -> "stop";
            case TOOL_USE -> "tool_calls";
            case LENGTH -> "length";
            case FILTERED -> "content_filter";
        };
    }
}
