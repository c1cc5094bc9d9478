package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.json.JsonProgress;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sorts the fragments of Chat tool calls into calls, and rewrites them as OpenAI sends them: indexes from 0, and the
 * id, type and name in a call's first fragment alone.
 */
final class ChatToolCalls {
    private final ReplySink out;
    private final List<Call> calls = new ArrayList<>();
    private final Map<Integer, Call> byIndex = new HashMap<>();
    private final Map<String, Call> byId = new HashMap<>();
    private @Nullable Call latest;
    private int started;
    private JsonNode messageSignature = MissingNode.getInstance();

    private static final class Call {
        final JsonProgress arguments = new JsonProgress();
        /** Arguments that came before the name, or all the input of a free-text call. */
        final StringBuilder held = new StringBuilder();

        String id = "";
        String name = "";
        boolean freeText;
        int index;
        int block;
        JsonNode signature = MissingNode.getInstance();
    }

    ChatToolCalls(ReplySink out) {
        this.out = out;
    }

    void read(ObjectNode delta) {
        if (delta.path("extra_content").isObject()) {
            messageSignature = delta.path("extra_content");
        }
        List<ObjectNode> fragments = JsonFields.objects(delta, "tool_calls");
        if (fragments.isEmpty()) {
            return;
        }
        ArrayNode repaired = delta.putArray("tool_calls");
        for (ObjectNode fragment : fragments) {
            boolean freeText = fragment.path("custom").isObject();
            ObjectNode body = JsonFields.child(fragment, freeText ? "custom" : "function");
            String more = JsonFields.jsonText(body, freeText ? "input" : "arguments");
            Call call = find(fragment, JsonFields.text(body, "name"), more);
            call.freeText |= freeText;
            if (add(call, fragment, body, more)) {
                repaired.add(fragment);
            }
        }
    }

    private Call find(ObjectNode fragment, String name, String more) {
        int index = JsonFields.index(fragment, "index");
        String id = JsonFields.text(fragment, "id");
        Call call = index >= 0 ? byIndex.get(index) : byId.getOrDefault(id, latest);
        if (call == null || startsAnother(call, id, name, more)) {
            out.track();
            call = new Call();
            calls.add(call);
            byIndex.put(index, call);
        }
        if (call.id.isEmpty() && !id.isEmpty()) {
            call.id = id;
            byId.put(id, call);
        }
        latest = call;
        return call;
    }

    /** Gemini and Mistral give parallel calls one index or none, and some servers repeat a call's name throughout. */
    private static boolean startsAnother(Call call, String id, String name, String more) {
        if (name.isEmpty() || call.name.isEmpty()) {
            return false;
        }
        if ((!id.isEmpty() && !id.equals(call.id)) || (call.arguments.closed() && !more.isBlank())) {
            return true;
        }
        if (!name.equals(call.name) && !call.arguments.closed()) {
            throw new WireException("a tool call changed its name midway");
        }
        return !name.equals(call.name);
    }

    /** Returns whether the fragment can be forwarded, which it cannot until the call has a name. */
    private boolean add(Call call, ObjectNode fragment, ObjectNode body, String more) {
        call.arguments.add(more);
        if (fragment.path("extra_content").isObject()) {
            call.signature = fragment.path("extra_content");
        }
        String arguments = more;
        if (!call.name.isEmpty()) {
            fragment.remove(List.of("id", "type"));
            body.remove("name");
        } else if (JsonFields.text(body, "name").isEmpty()) {
            hold(call, more);
            return false;
        } else {
            arguments = call.held + more;
            call.held.setLength(0);
            start(call, fragment, body);
        }
        fragment.put("index", call.index);
        body.put(call.freeText ? "input" : "arguments", arguments);
        if (call.freeText) {
            hold(call, arguments);
        } else {
            out.delta(call.block, arguments);
        }
        return true;
    }

    private void hold(Call call, String text) {
        out.keep(text);
        call.held.append(text);
    }

    private void start(Call call, ObjectNode fragment, ObjectNode body) {
        call.name = JsonFields.text(body, "name");
        Block.Call seen = out.call(call.id, out.tool(call.name));
        call.index = started++;
        call.block = out.start(seen);
        fragment.put("id", seen.id()).put("type", call.freeText ? "custom" : "function");
        body.put("name", seen.tool().name());
    }

    void finish(Consumer<ObjectNode> deltas) {
        for (Call call : calls) {
            if (call.name.isEmpty()) {
                throw new WireException("a tool call has no name");
            }
            if (call.freeText) {
                out.delta(call.block, ClientTool.wrapInput(call.held.toString()));
            } else if (call.arguments.blank()) {
                deltas.accept(ChatProtocol.argumentsDelta(call.index, "{}"));
            }
            // Gemini 2.5 signs the message, where later versions sign its first call.
            JsonNode signature = call.index == 0 && call.signature.isMissingNode() ? messageSignature : call.signature;
            if (signature.isObject()) {
                String json = Json.object().set("extra_content", signature).toString();
                out.sign(call.block, new Part.Signature(Format.OPENAI_CHAT, json));
            }
        }
    }
}
