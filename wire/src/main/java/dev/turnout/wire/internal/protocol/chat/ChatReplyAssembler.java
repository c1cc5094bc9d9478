package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds Chat chunks up to a completion. */
final class ChatReplyAssembler implements ReplyCodec.Assembler {
    /** The strings that arrive in pieces. Any other string is a label, and the latest one counts. */
    private static final Set<String> STREAMED =
            Set.of("content", "refusal", "reasoning", "reasoning_content", "arguments", "input", "transcript");

    private final ObjectNode body = Json.object();
    private final Map<Integer, Choice> choices = new TreeMap<>();

    private static final class Choice {
        final ObjectNode fields = Json.object();
        final ObjectNode message = Json.object().put("role", "assistant").putNull("content");
        final Map<Integer, ObjectNode> calls = new TreeMap<>();
        final ReasoningDetails details = new ReasoningDetails();

        void add(ObjectNode choice) {
            ObjectNode delta = JsonFields.copy(JsonFields.child(choice, "delta"));
            for (ObjectNode call : JsonFields.objects(delta, "tool_calls")) {
                merge(
                        calls.computeIfAbsent(JsonFields.index(call, "index"), index -> Json.object()),
                        JsonFields.copy(call).without("index"));
            }
            details.add(JsonFields.objects(delta, "reasoning_details"));
            merge(message, delta.without(List.of("tool_calls", "reasoning_details")));
            merge(fields, JsonFields.copy(choice).without("delta"));
        }

        ObjectNode whole() {
            if (!calls.isEmpty()) {
                message.putArray("tool_calls").addAll(calls.values());
            }
            if (!details.merged().isEmpty()) {
                message.set("reasoning_details", details.merged());
            }
            message.putIfAbsent("refusal", message.nullNode());
            fields.putIfAbsent("logprobs", fields.nullNode());
            return fields.set("message", message);
        }
    }

    @Override
    public void add(ObjectNode chunk) {
        JsonFields.update(body, chunk);
        for (ObjectNode choice : JsonFields.objects(chunk, "choices")) {
            choices.computeIfAbsent(JsonFields.index(choice, "index"), index -> new Choice())
                    .add(choice);
        }
    }

    @Override
    public ObjectNode body() {
        body.put("object", "chat.completion").remove("obfuscation");
        ArrayNode all = body.putArray("choices");
        choices.values().forEach(choice -> all.add(choice.whole()));
        return body;
    }

    private static void merge(ObjectNode whole, JsonNode piece) {
        for (Map.Entry<String, JsonNode> field : piece.properties()) {
            String name = field.getKey();
            JsonNode value = field.getValue();
            if (value.isString() && STREAMED.contains(name)) {
                JsonFields.append(whole, name, value.stringValue());
            } else if (value instanceof ArrayNode more) {
                JsonFields.array(whole, name).addAll(more);
            } else if (value.isObject()) {
                merge(JsonFields.child(whole, name), value);
            } else if (!value.isNull() || !whole.has(name)) {
                whole.set(name, value);
            }
        }
    }
}
