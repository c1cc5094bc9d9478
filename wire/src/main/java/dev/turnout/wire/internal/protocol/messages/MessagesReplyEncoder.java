package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/** Writes blocks as Messages events. */
final class MessagesReplyEncoder implements ReplyCodec.Encoder {
    private final ReplyIdentity identity;
    private final long promptTokens;
    private final Consumer<ObjectNode> out;
    private final StringBuilder arguments = new StringBuilder();
    private List<ObjectNode> closing = List.of();
    private Block open = new Block.Text();
    private int index = -1;

    MessagesReplyEncoder(ReplyIdentity identity, long promptTokens, Consumer<ObjectNode> out) {
        this.identity = identity;
        this.promptTokens = promptTokens;
        this.out = out;
    }

    @Override
    public void start(Block block) {
        ensureBegun();
        open = block;
        ObjectNode content = switch (block) {
            case Block.Text text -> JsonFields.typed("text").put("text", "");
            case Block.Reasoning reasoning ->
                JsonFields.typed("thinking").put("thinking", "").put("signature", "");
            case Block.Call call ->
                JsonFields.typed("tool_use")
                        .put("id", call.id())
                        .put("name", call.tool().name())
                        .set("input", Json.object());
        };
        out.accept(MessagesProtocol.blockStart(++index, content));
    }

    @Override
    public void delta(String more) {
        ObjectNode delta = switch (open) {
            case Block.Text text -> JsonFields.typed("text_delta").put("text", more);
            case Block.Reasoning reasoning -> JsonFields.typed("thinking_delta").put("thinking", more);
            case Block.Call call -> {
                arguments.append(more);
                yield MessagesProtocol.inputDelta(more);
            }
        };
        out.accept(MessagesProtocol.blockDelta(index, delta));
    }

    @Override
    public void end(boolean cutShort) {
        // Anthropic's SDKs complete broken JSON by guesswork, and the client would run the guess.
        if (open instanceof Block.Call && !cutShort && Json.parseObject(arguments.toString()) == null) {
            throw new WireException(MessagesProtocol.BROKEN_INPUT);
        }
        arguments.setLength(0);
        out.accept(MessagesProtocol.blockStop(index));
    }

    @Override
    public void stop(StopReason reason, @Nullable Usage usage) {
        ensureBegun();
        ObjectNode end = JsonFields.typed("message_delta");
        end.putObject("delta")
                .put("stop_reason", MessagesProtocol.stopReason(reason))
                .putNull("stop_sequence");
        end.set("usage", MessagesUsage.write(usage == null ? Usage.of(0, 0) : usage));
        closing = List.of(end, JsonFields.typed("message_stop"));
    }

    private void ensureBegun() {
        if (index < 0) {
            ObjectNode message = MessagesProtocol.stamp(Json.object(), identity);
            out.accept(MessagesProtocol.messageStart(
                    message.set("usage", MessagesUsage.write(Usage.of(promptTokens, 0)))));
        }
    }

    @Override
    public String responseId() {
        return identity.id(MessagesProtocol.ID_PREFIX);
    }

    @Override
    public List<ObjectNode> closing() {
        return closing;
    }

    @Override
    public JsonPointer textOfDelta() {
        return MessagesReplyDecoder.TEXT;
    }
}
