package dev.turnout.wire.internal.reply.messages;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.event.Decoding;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Anthropic Messages. */
public final class MessagesDialect implements Dialect {
    static final String ID_PREFIX = "msg_";
    static final String BROKEN_INPUT = "a tool call's arguments are not a JSON object";

    @Override
    public List<ObjectNode> unroll(ObjectNode body) {
        if (Nodes.present(body.path("error"))) {
            return List.of(body.put("type", "error"));
        }
        if (!body.path("content").isArray()) {
            throw new WireException("the reply has no content");
        }
        ObjectNode end = Nodes.typed("message_delta");
        end.set("delta", Nodes.copy(body).retain("stop_reason", "stop_sequence", "stop_details"));
        end.set("usage", Nodes.child(body, "usage").deepCopy());
        // The decoder streams whatever content an opening event holds.
        return List.of(messageStart(body), end, Nodes.typed("message_stop"));
    }

    /** Moves a block's content into deltas, since clients ignore what a start event holds. */
    static List<ObjectNode> takeDeltas(ObjectNode block) {
        List<ObjectNode> deltas = new ArrayList<>();
        List<String> fields = switch (Nodes.text(block, "type")) {
            case "text" -> List.of("text");
            case "thinking" -> List.of("thinking", "signature");
            default -> List.of();
        };
        for (String field : fields) {
            if (!Nodes.text(block, field).isEmpty()) {
                deltas.add(Nodes.typed(field + "_delta").put(field, Nodes.text(block, field)));
            }
            block.put(field, "");
        }
        if (Nodes.text(block, "type").equals("tool_use")) {
            if (Nodes.present(block.path("input"))) {
                deltas.add(inputDelta(Nodes.jsonText(block, "input")));
            }
            block.putObject("input");
        }
        return deltas;
    }

    @Override
    public Decoder decoder(Decoding decoding, ReplyShape client) {
        return new MessagesDecoder(decoding, !client.stream() && !decoding.translating());
    }

    @Override
    public Encoder encoder(Identity identity, ReplyShape client, Consumer<ObjectNode> out) {
        return new MessagesEncoder(identity, out);
    }

    @Override
    public Assembler assembler() {
        return new MessagesAssembler();
    }

    @Override
    public Pulse pulse(Identity identity) {
        return begun -> Nodes.typed("ping");
    }

    static ObjectNode messageStart(ObjectNode message) {
        return Nodes.typed("message_start").set("message", message);
    }

    /** Gives an opening message the reply's model, and every field that clients require. */
    static ObjectNode stamp(ObjectNode message, Identity identity) {
        Nodes.fill(message, "id", identity.id(ID_PREFIX));
        message.put("type", "message").put("role", "assistant").put("model", identity.model());
        message.putNull("stop_reason").putNull("stop_sequence").putArray("content");
        ObjectNode usage = Nodes.child(message, "usage");
        Nodes.fill(usage, "input_tokens", 0);
        Nodes.fill(usage, "output_tokens", 0);
        return message;
    }

    static ObjectNode blockStart(int index, ObjectNode block) {
        return Nodes.typed("content_block_start").put("index", index).set("content_block", block);
    }

    static ObjectNode blockDelta(int index, ObjectNode delta) {
        return Nodes.typed("content_block_delta").put("index", index).set("delta", delta);
    }

    static ObjectNode blockStop(int index) {
        return Nodes.typed("content_block_stop").put("index", index);
    }

    static ObjectNode inputDelta(String fragment) {
        return Nodes.typed("input_json_delta").put("partial_json", fragment);
    }

    static String stopReason(StopReason reason) {
        return switch (reason) {
            case END_TURN -> "end_turn";
            case TOOL_CALLS -> "tool_use";
            case STOP_SEQUENCE -> "stop_sequence";
            case LENGTH -> "max_tokens";
            case REFUSAL -> "refusal";
            case PAUSED -> "pause_turn";
        };
    }
}
