package dev.turnout.wire.internal.reply.chat;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds Chat chunks up to a completion. */
final class ChatAssembler implements Dialect.Assembler {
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
            ObjectNode delta = Nodes.copy(Nodes.child(choice, "delta"));
            for (ObjectNode call : Nodes.objects(delta, "tool_calls")) {
                merge(
                        calls.computeIfAbsent(Nodes.index(call, "index"), index -> Json.object()),
                        Nodes.copy(call).without("index"));
            }
            details.add(Nodes.objects(delta, "reasoning_details"));
            merge(message, delta.without(List.of("tool_calls", "reasoning_details")));
            merge(fields, Nodes.copy(choice).without("delta"));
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
        Nodes.update(body, chunk);
        for (ObjectNode choice : Nodes.objects(chunk, "choices")) {
            choices.computeIfAbsent(Nodes.index(choice, "index"), index -> new Choice())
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
                Nodes.append(whole, name, value.stringValue());
            } else if (value instanceof ArrayNode more) {
                Nodes.array(whole, name).addAll(more);
            } else if (value.isObject()) {
                merge(Nodes.child(whole, name), value);
            } else if (!value.isNull() || !whole.has(name)) {
                whole.set(name, value);
            }
        }
    }
}
