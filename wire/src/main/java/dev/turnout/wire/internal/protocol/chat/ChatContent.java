package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Reads the deltas of a Chat reply's first choice into blocks. */
final class ChatContent {
    private static final int NONE = -1;
    private static final List<String> UNTRANSLATED = List.of("annotations", "audio", "images", "function_call");

    private final ReplySink out;
    private final ChatToolCalls calls;
    private final ReasoningDetails details = new ReasoningDetails();
    private int text = NONE;
    private int reasoning = NONE;
    private int firstReasoning = NONE;
    private boolean refused;

    ChatContent(ReplySink out) {
        this.out = out;
        this.calls = new ChatToolCalls(out);
    }

    boolean refused() {
        return refused;
    }

    void read(ObjectNode delta) {
        if (delta.path("content").isArray()) {
            flatten(delta);
        }
        readReasoning(delta);
        String refusal = JsonFields.text(delta, "refusal");
        refused |= !refusal.isEmpty();
        String more = JsonFields.text(delta, "content") + refusal;
        if (!more.isEmpty()) {
            reasoning = leave(reasoning);
            text = text == NONE ? start(new Block.Text()) : text;
            out.delta(text, more);
        }
        if (JsonFields.present(delta.path("tool_calls"))) {
            reasoning = leave(reasoning);
            text = leave(text);
        }
        calls.read(delta);
        for (String field : UNTRANSLATED) {
            if (JsonFields.present(delta.path(field))) {
                out.lost(field);
            }
        }
    }

    private void readReasoning(ObjectNode delta) {
        List<ObjectNode> fragments = JsonFields.objects(delta, "reasoning_details");
        // OpenRouter sends the same words in up to three places.
        String more = JsonFields.firstText(delta, "reasoning_content", "reasoning");
        if (!fragments.isEmpty()) {
            details.add(fragments);
            more = more.isEmpty() ? ReasoningDetails.readable(fragments) : more;
        }
        if (more.isEmpty() && (fragments.isEmpty() || firstReasoning != NONE)) {
            return;
        }
        text = leave(text);
        reasoning = reasoning == NONE ? start(new Block.Reasoning(!fragments.isEmpty())) : reasoning;
        firstReasoning = firstReasoning == NONE ? reasoning : firstReasoning;
        out.delta(reasoning, more);
    }

    private int start(Block kind) {
        out.track();
        return out.start(kind);
    }

    /** Other formats show blocks in turn. A Chat client joins all text into one, so for it a block stays open. */
    private int leave(int block) {
        if (block == NONE || !out.translating()) {
            return block;
        }
        out.end(block);
        return NONE;
    }

    /** Mistral sends content as typed parts, where OpenAI's clients accept only a string. */
    private static void flatten(ObjectNode delta) {
        StringBuilder visible = new StringBuilder();
        StringBuilder thought = new StringBuilder();
        for (ObjectNode part : JsonFields.objects(delta, "content")) {
            visible.append(JsonFields.text(part, "text"));
            thought.append(JsonFields.text(part, "thinking"));
            JsonFields.objects(part, "thinking").forEach(inner -> thought.append(JsonFields.text(inner, "text")));
        }
        delta.put("content", visible.toString());
        if (!thought.isEmpty()) {
            delta.put("reasoning_content", thought.toString());
        }
    }

    /** Settles what is known only at the end, handing over any delta that a Chat client still needs. */
    void finish(Consumer<ObjectNode> deltas) {
        calls.finish(deltas);
        if (!details.merged().isEmpty()) {
            String signature =
                    Json.object().set("reasoning_details", details.merged()).toString();
            out.sign(firstReasoning, new Part.Signature(Format.OPENAI_CHAT, signature));
        }
    }
}
