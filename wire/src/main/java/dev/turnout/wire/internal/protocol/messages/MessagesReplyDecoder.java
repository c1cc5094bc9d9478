package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads Messages events. */
final class MessagesReplyDecoder implements ReplyCodec.Decoder {
    private static final int NONE = -1;
    static final JsonPointer TEXT = JsonPointer.compile("/delta/text");
    private static final Map<String, StopReason> STOP_REASONS = Map.of(
            "end_turn",
            StopReason.END_TURN,
            "tool_use",
            StopReason.TOOL_CALLS,
            "stop_sequence",
            StopReason.STOP_SEQUENCE,
            "max_tokens",
            StopReason.LENGTH,
            "model_context_window_exceeded",
            StopReason.LENGTH,
            "refusal",
            StopReason.REFUSAL,
            "schema_enforcement_failed",
            StopReason.REFUSAL,
            "pause_turn",
            StopReason.PAUSED,
            "compaction",
            StopReason.PAUSED);

    private final ReplySink out;
    /** Whether the forwarded events become a body, which has no way to show input that is not JSON. */
    private final boolean assembled;

    private final MessagesUsage usage;
    private final Map<Integer, Open> open = new LinkedHashMap<>();
    private final ObjectNode lastDelta = JsonFields.typed("message_delta");
    private List<ObjectNode> closing = List.of();
    private String id = "";
    private int started;
    private boolean brokenInput;
    private int trailingText = NONE;

    /**
     * A block that has started.
     *
     * @param index its place in the content, whatever the provider numbered it
     * @param block its neutral number, or NONE if only this format has its like
     * @param kept its content, if the reply must hold that whole
     */
    private record Open(
            int index, String type, int block, @Nullable GrowingBlock kept) {}

    MessagesReplyDecoder(ReplySink out, boolean assembled) {
        this.assembled = assembled;
        this.out = out;
        this.usage = new MessagesUsage(out.meter());
    }

    @Override
    public void read(ObjectNode event) {
        String type = JsonFields.text(event, "type");
        if (type.equals("error") || JsonFields.present(event.path("error"))) {
            out.fail(event);
            return;
        }
        switch (type) {
            case "message_start" -> begin(event);
            case "content_block_start" -> startBlock(event);
            case "content_block_delta" -> addDelta(event);
            case "content_block_stop" -> stopBlock(event);
            case "message_delta" -> holdDelta(event);
            case "message_stop" -> stop(event);
            default -> {
                if (!id.isEmpty() && JsonFields.isIdentifier(type)) {
                    out.forward(event);
                }
            }
        }
    }

    @Override
    public boolean holdsOnlyText(ObjectNode event) {
        return event.path("delta").size() == 2 && !event.has("usage");
    }

    @Override
    public JsonPointer textOfDelta() {
        return TEXT;
    }

    private void begin(ObjectNode event) {
        if (started > 0) {
            throw new WireException("a second message started inside the reply");
        }
        ObjectNode message = JsonFields.child(event, "message");
        out.meter().readModel(JsonFields.text(message, "model"));
        usage.read(JsonFields.child(message, "usage"));
        if (!id.isEmpty()) {
            return;
        }
        // A buffered reply, and a call from Anthropic's code sandbox, arrive whole in the opening event.
        List<ObjectNode> content = JsonFields.objects(message, "content");
        JsonFields.update(
                JsonFields.child(lastDelta, "delta"), JsonFields.copy(message).retain("stop_reason", "stop_details"));
        id = JsonFields.text(MessagesProtocol.stamp(message, out.identity()), "id");
        BillingReport billing = out.meter().billing();
        if (billing.fellBack()) {
            message.put("model", billing.model());
        }
        out.forward(event);
        for (ObjectNode block : content) {
            startBlock(MessagesProtocol.blockStart(0, block));
            stopBlock(MessagesProtocol.blockStop(0));
        }
    }

    private void ensureBegun() {
        if (id.isEmpty()) {
            begin(JsonFields.typed("message_start"));
        }
    }

    private void startBlock(ObjectNode event) {
        ensureBegun();
        out.track();
        int key = JsonFields.index(event, "index");
        stopBlock(MessagesProtocol.blockStop(key));
        ObjectNode content = JsonFields.child(event, "content_block");
        String type = JsonFields.text(content, "type");
        usage.readBlock(content);
        List<ObjectNode> deltas = MessagesProtocol.takeDeltas(content);
        int block = startNeutral(type, content);
        boolean streamed = type.equals("text") || (type.equals("tool_use") && !assembled);
        open.put(key, new Open(started, type, block, streamed ? null : new GrowingBlock(content)));
        out.forward(event.put("index", started++));
        deltas.forEach(delta -> addDelta(MessagesProtocol.blockDelta(key, delta)));
    }

    private int startNeutral(String type, ObjectNode content) {
        int before = trailingText;
        trailingText = NONE;
        if (type.equals("text") && JsonFields.present(content.path("citations"))) {
            out.lost("citations");
        }
        // Citations split a sentence into blocks, which another format must show as one text.
        if (before != NONE && type.equals("text") && out.translating()) {
            return before;
        }
        if (before != NONE) {
            out.end(before);
        }
        return switch (type) {
            case "text" -> out.start(new Block.Text());
            case "thinking", "redacted_thinking" -> out.start(new Block.Reasoning(true));
            case "tool_use" -> {
                Block.Call call = out.call(JsonFields.text(content, "id"), out.tool(JsonFields.text(content, "name")));
                content.put("id", call.id()).put("name", call.tool().name());
                yield out.start(call);
            }
            default -> NONE;
        };
    }

    private void addDelta(ObjectNode event) {
        Open target = open.get(JsonFields.index(event, "index"));
        if (target == null) {
            throw new WireException("a delta came for a content block that is not open");
        }
        JsonNode delta = JsonFields.child(event, "delta");
        switch (target.type()) {
            case "text" -> out.delta(target.block(), JsonFields.text(delta, "text"));
            case "thinking" -> out.delta(target.block(), JsonFields.text(delta, "thinking"));
            case "tool_use" -> out.delta(target.block(), JsonFields.text(delta, "partial_json"));
            default -> out.keep(JsonFields.firstText(delta, "partial_json", "text", "thinking"));
        }
        if (delta.has("citation")) {
            out.lost("citations");
        }
        if (target.kept() != null) {
            target.kept().add(delta);
        }
        out.forward(event.put("index", target.index()));
    }

    private void stopBlock(ObjectNode event) {
        Open target = open.remove(JsonFields.index(event, "index"));
        if (target == null) {
            return;
        }
        if (target.kept() != null) {
            keep(target, target.kept());
        }
        if (target.type().equals("text") && open.isEmpty()) {
            trailingText = target.block();
        } else if (target.block() != NONE) {
            out.end(target.block());
        }
        out.forward(event.put("index", target.index()));
    }

    private void keep(Open target, GrowingBlock kept) {
        if (target.type().equals("tool_use")) {
            brokenInput |= kept.hasBrokenInput();
            return;
        }
        ObjectNode whole = kept.whole();
        if (target.block() == NONE) {
            out.opaque(new Part.Native(Format.ANTHROPIC_MESSAGES, target.type(), whole.toString()));
        } else if (!JsonFields.firstText(whole, "signature", "data").isEmpty()) {
            out.sign(target.block(), new Part.Signature(Format.ANTHROPIC_MESSAGES, whole.toString()));
        }
    }

    /** A stop reason tells of success, so all message deltas wait, as one, for the message's end. */
    private void holdDelta(ObjectNode event) {
        ensureBegun();
        usage.read(JsonFields.child(event, "usage"));
        for (String field : List.of("delta", "usage")) {
            JsonFields.update(JsonFields.child(lastDelta, field), event.path(field));
        }
        JsonFields.update(lastDelta, event.without(List.of("delta", "usage")));
    }

    private void stop(ObjectNode event) {
        if (id.isEmpty()) {
            throw new WireException("the reply stopped before it started");
        }
        List.copyOf(open.keySet()).forEach(key -> stopBlock(MessagesProtocol.blockStop(key)));
        ObjectNode delta = JsonFields.child(lastDelta, "delta");
        JsonFields.fill(delta, "stop_reason", MessagesProtocol.stopReason(StopReason.END_TURN));
        String stated = JsonFields.text(delta, "stop_reason");
        StopReason reason = Objects.requireNonNullElseGet(STOP_REASONS.get(stated), () -> out.unknownStop(stated));
        if (out.settle(reason) == StopReason.TOOL_CALLS) {
            if (brokenInput) {
                throw new WireException(MessagesProtocol.BROKEN_INPUT);
            }
            delta.put("stop_reason", MessagesProtocol.stopReason(StopReason.TOOL_CALLS));
        }
        if (stated.equals("refusal")) {
            usage.readRefusal(delta.path("stop_details"));
        }
        delta.putIfAbsent("stop_sequence", delta.nullNode());
        JsonFields.fill(JsonFields.child(lastDelta, "usage"), "output_tokens", usage.output());
        closing = List.of(lastDelta, event);
        out.stop(reason);
    }

    @Override
    public String responseId() {
        return id;
    }

    @Override
    public List<ObjectNode> closing() {
        return closing;
    }
}
