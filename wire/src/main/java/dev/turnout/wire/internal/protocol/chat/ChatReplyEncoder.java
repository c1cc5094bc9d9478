package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/** Writes blocks as Chat chunks. */
final class ChatReplyEncoder implements ReplyCodec.Encoder {
    private final ReplyIdentity identity;
    private final String id;
    private final boolean wantsUsage;
    private final Consumer<ObjectNode> out;
    private final List<ObjectNode> closing = new ArrayList<>();
    private Block open = new Block.Text();
    private boolean begun;
    private boolean hasText;
    private boolean hasReasoning;
    private int call = -1;

    ChatReplyEncoder(ReplyIdentity identity, boolean wantsUsage, Consumer<ObjectNode> out) {
        this.identity = identity;
        this.id = identity.id(ChatProtocol.ID_PREFIX);
        this.wantsUsage = wantsUsage;
        this.out = out;
    }

    @Override
    public void start(Block block) {
        open = block;
        // Chat has one string for all text and one for all reasoning, so a line break stands for a block's edge.
        switch (block) {
            case Block.Text text -> {
                if (hasText) {
                    delta("\n");
                }
                hasText = true;
            }
            case Block.Reasoning reasoning -> {
                if (hasReasoning) {
                    delta("\n");
                }
                hasReasoning = true;
            }
            case Block.Call started -> {
                ObjectNode delta = Json.object();
                delta.putArray("tool_calls")
                        .addObject()
                        .put("index", ++call)
                        .put("id", started.id())
                        .put("type", "function")
                        .putObject("function")
                        .put("name", started.tool().name())
                        .put("arguments", "");
                send(delta);
            }
        }
    }

    @Override
    public void delta(String more) {
        send(
                switch (open) {
                    case Block.Text text -> Json.object().put("content", more);
                    case Block.Reasoning reasoning -> Json.object().put("reasoning_content", more);
                    case Block.Call started -> ChatProtocol.argumentsDelta(call, more);
                });
    }

    @Override
    public void end(boolean cutShort) {}

    @Override
    public void stop(StopReason reason, @Nullable Usage usage) {
        if (!hasText && call < 0) {
            send(Json.object().put("content", ""));
        }
        closing.add(ChatProtocol.finishChunk(identity, id, reason));
        if (wantsUsage && usage != null) {
            ObjectNode chunk = ChatProtocol.chunk(identity, id, Json.object());
            chunk.putArray("choices");
            ObjectNode counts = chunk.putObject("usage")
                    .put("prompt_tokens", usage.prompt())
                    .put("completion_tokens", usage.output())
                    .put("total_tokens", usage.prompt() + usage.output());
            counts.putObject("prompt_tokens_details")
                    .put("cached_tokens", usage.cacheRead())
                    .put("cache_write_tokens", usage.cacheWrite() + usage.cacheWrite1h());
            counts.putObject("completion_tokens_details").put("reasoning_tokens", usage.reasoning());
            closing.add(chunk);
        }
    }

    private void send(ObjectNode delta) {
        if (!begun) {
            delta.put("role", "assistant");
            begun = true;
        }
        out.accept(ChatProtocol.chunk(identity, id, delta));
    }

    @Override
    public String responseId() {
        return id;
    }

    @Override
    public List<ObjectNode> closing() {
        return closing;
    }

    @Override
    public JsonPointer textOfDelta() {
        return ChatReplyDecoder.TEXT;
    }
}
