package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes blocks as Responses events, one output item each. */
final class ResponsesReplyEncoder implements ReplyCodec.Encoder {
    private final ReplyIdentity identity;
    private final Consumer<ObjectNode> out;
    private final List<ObjectNode> output = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private List<ObjectNode> closing = List.of();
    private ObjectNode item = Json.object();
    private ItemPosition place = new ItemPosition(0, "");
    /** Null for a tool search, whose arguments have no events of their own. */
    private @Nullable TextChannel channel;

    ResponsesReplyEncoder(ReplyIdentity identity, Consumer<ObjectNode> out) {
        this.identity = identity;
        this.out = out;
    }

    @Override
    public void start(Block block) {
        ensureBegun();
        item = switch (block) {
            case Block.Text visible -> {
                channel = TextChannel.TEXT;
                yield JsonFields.typed("message").put("role", "assistant").set("content", item.arrayNode());
            }
            case Block.Reasoning reasoning -> {
                channel = TextChannel.SUMMARY;
                yield JsonFields.typed("reasoning").set("summary", item.arrayNode());
            }
            case Block.Call call -> startCall(call.tool()).put("call_id", call.id());
        };
        place = new ItemPosition(
                output.size(), identity.id(OutputItem.idPrefix(JsonFields.text(item, "type")), output.size()));
        item.put("id", place.id());
        if (channel != TextChannel.SUMMARY) {
            item.put("status", "in_progress");
        }
        out.accept(place.event("added", item.deepCopy()));
        if (channel != null && channel.hasParts()) {
            out.accept(channel.partEvent("added", place, 0, channel.part("")));
        }
    }

    private ObjectNode startCall(ClientTool tool) {
        ObjectNode call = switch (tool.kind()) {
            case FUNCTION -> {
                channel = TextChannel.ARGUMENTS;
                yield JsonFields.typed("function_call").put("name", tool.name()).put("arguments", "");
            }
            case CUSTOM -> {
                channel = TextChannel.INPUT;
                yield JsonFields.typed("custom_tool_call")
                        .put("name", tool.name())
                        .put("input", "");
            }
            case TOOL_SEARCH -> {
                channel = null;
                yield JsonFields.typed("tool_search_call")
                        .put("execution", "client")
                        .set("arguments", Json.object());
            }
        };
        return tool.namespace() == null ? call : call.put("namespace", tool.namespace());
    }

    @Override
    public void delta(String more) {
        text.append(more);
        // A free-text tool's input is known only once its JSON wrapper can be parsed.
        if (channel != null && channel != TextChannel.INPUT) {
            out.accept(channel.delta(place, 0, more));
        }
    }

    @Override
    public void end(boolean cutShort) {
        String whole = text.toString();
        text.setLength(0);
        if (channel == null) {
            item.set("arguments", Objects.requireNonNullElseGet(Json.parseObject(whole), Json::object));
        } else {
            endChannel(channel, channel == TextChannel.INPUT ? ClientTool.unwrapInput(whole) : whole);
        }
        if (item.has("status")) {
            item.put("status", cutShort ? "incomplete" : "completed");
        }
        output.add(item);
        out.accept(place.event("done", item));
    }

    private void endChannel(TextChannel ended, String whole) {
        if (ended == TextChannel.INPUT) {
            out.accept(ended.delta(place, 0, whole));
        }
        ObjectNode done = ended.done(place, 0, whole);
        out.accept(ended == TextChannel.ARGUMENTS ? done.set("name", item.get("name")) : done);
        if (ended.hasParts()) {
            JsonFields.array(item, ended.list).add(ended.part(whole));
            out.accept(ended.partEvent("done", place, 0, ended.part(whole)));
        } else {
            item.put(ended.field, whole);
        }
    }

    @Override
    public void stop(StopReason reason, @Nullable Usage usage) {
        ensureBegun();
        String shortfall = switch (reason) {
            case END_TURN, TOOL_CALLS, STOP_SEQUENCE -> null;
            case LENGTH, PAUSED -> "max_output_tokens";
            case REFUSAL -> "content_filter";
        };
        String status = shortfall == null ? "completed" : "incomplete";
        ObjectNode response = ResponsesProtocol.opening(identity).put("status", status);
        if (shortfall != null) {
            response.putObject("incomplete_details").put("reason", shortfall);
        }
        response.putArray("output").addAll(output);
        ResponsesProtocol.fillUsage(response, usage);
        closing = List.of(ResponsesProtocol.event(status, response));
    }

    private void ensureBegun() {
        if (output.isEmpty()) {
            ObjectNode response = ResponsesProtocol.opening(identity);
            out.accept(ResponsesProtocol.event("created", response));
            out.accept(ResponsesProtocol.event("in_progress", response));
        }
    }

    @Override
    public String responseId() {
        return identity.id(ResponsesProtocol.ID_PREFIX);
    }

    @Override
    public List<ObjectNode> closing() {
        return closing;
    }
}
