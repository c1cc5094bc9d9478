package dev.turnout.wire.internal.reply.messages;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.event.Block;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes blocks as Messages events. */
final class MessagesEncoder implements Dialect.Encoder {
    private final Identity identity;
    private final Consumer<ObjectNode> out;
    private final StringBuilder arguments = new StringBuilder();
    private List<ObjectNode> closing = List.of();
    private Block open = new Block.Text();
    private int index = -1;

    MessagesEncoder(Identity identity, Consumer<ObjectNode> out) {
        this.identity = identity;
        this.out = out;
    }

    @Override
    public void start(Block block) {
        ensureBegun();
        open = block;
        ObjectNode content = switch (block) {
            case Block.Text text -> Nodes.typed("text").put("text", "");
            case Block.Reasoning reasoning ->
                Nodes.typed("thinking").put("thinking", "").put("signature", "");
            case Block.Call call ->
                Nodes.typed("tool_use")
                        .put("id", call.id())
                        .put("name", call.tool().name())
                        .set("input", Json.object());
        };
        out.accept(MessagesDialect.blockStart(++index, content));
    }

    @Override
    public void delta(String more) {
        ObjectNode delta = switch (open) {
            case Block.Text text -> Nodes.typed("text_delta").put("text", more);
            case Block.Reasoning reasoning -> Nodes.typed("thinking_delta").put("thinking", more);
            case Block.Call call -> {
                arguments.append(more);
                yield MessagesDialect.inputDelta(more);
            }
        };
        out.accept(MessagesDialect.blockDelta(index, delta));
    }

    @Override
    public void end(boolean cutShort) {
        // Anthropic's SDKs complete broken JSON by guesswork, and the client would run the guess.
        if (open instanceof Block.Call && !cutShort && Nodes.parseObject(arguments.toString()) == null) {
            throw new WireException(MessagesDialect.BROKEN_INPUT);
        }
        arguments.setLength(0);
        out.accept(MessagesDialect.blockStop(index));
    }

    @Override
    public void stop(StopReason reason, @Nullable Usage usage) {
        ensureBegun();
        ObjectNode end = Nodes.typed("message_delta");
        end.putObject("delta")
                .put("stop_reason", MessagesDialect.stopReason(reason))
                .putNull("stop_sequence");
        end.set("usage", MessagesUsage.write(usage == null ? Usage.of(0, 0) : usage));
        closing = List.of(end, Nodes.typed("message_stop"));
    }

    private void ensureBegun() {
        if (index < 0) {
            ObjectNode message = MessagesDialect.stamp(Json.object(), identity);
            out.accept(MessagesDialect.messageStart(message.set("usage", MessagesUsage.write(Usage.of(0, 0)))));
        }
    }

    @Override
    public String responseId() {
        return identity.id(MessagesDialect.ID_PREFIX);
    }

    @Override
    public List<ObjectNode> closing() {
        return closing;
    }
}
