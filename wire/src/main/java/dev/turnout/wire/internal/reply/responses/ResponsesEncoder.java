package dev.turnout.wire.internal.reply.responses;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Block;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.FreeText;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes blocks as Responses events, one output item each. */
final class ResponsesEncoder implements Dialect.Encoder {
    private final Identity identity;
    private final Consumer<ObjectNode> out;
    private final List<ObjectNode> output = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private List<ObjectNode> closing = List.of();
    private ObjectNode item = Json.object();
    private Place place = new Place(0, "");
    /** Null for a tool search, whose arguments have no events of their own. */
    private @Nullable Channel channel;

    ResponsesEncoder(Identity identity, Consumer<ObjectNode> out) {
        this.identity = identity;
        this.out = out;
    }

    @Override
    public void start(Block block) {
        ensureBegun();
        item = switch (block) {
            case Block.Text visible -> {
                channel = Channel.TEXT;
                yield Nodes.typed("message").put("role", "assistant").set("content", item.arrayNode());
            }
            case Block.Reasoning reasoning -> {
                channel = Channel.SUMMARY;
                yield Nodes.typed("reasoning").set("summary", item.arrayNode());
            }
            case Block.Call call -> startCall(call.tool()).put("call_id", call.id());
        };
        place = new Place(output.size(), identity.id(OutputItem.idPrefix(Nodes.text(item, "type")), output.size()));
        item.put("id", place.id());
        if (channel != Channel.SUMMARY) {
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
                channel = Channel.ARGUMENTS;
                yield Nodes.typed("function_call").put("name", tool.name()).put("arguments", "");
            }
            case CUSTOM -> {
                channel = Channel.INPUT;
                yield Nodes.typed("custom_tool_call").put("name", tool.name()).put("input", "");
            }
            case TOOL_SEARCH -> {
                channel = null;
                yield Nodes.typed("tool_search_call").put("execution", "client").set("arguments", Json.object());
            }
        };
        return tool.namespace() == null ? call : call.put("namespace", tool.namespace());
    }

    @Override
    public void delta(String more) {
        text.append(more);
        // A free-text tool's input is known only once its JSON wrapper can be parsed.
        if (channel != null && channel != Channel.INPUT) {
            out.accept(channel.delta(place, 0, more));
        }
    }

    @Override
    public void end(boolean cutShort) {
        String whole = text.toString();
        text.setLength(0);
        if (channel == null) {
            item.set("arguments", Objects.requireNonNullElseGet(Nodes.parseObject(whole), Json::object));
        } else {
            endChannel(channel, channel == Channel.INPUT ? FreeText.input(whole) : whole);
        }
        if (item.has("status")) {
            item.put("status", cutShort ? "incomplete" : "completed");
        }
        output.add(item);
        out.accept(place.event("done", item));
    }

    private void endChannel(Channel ended, String whole) {
        if (ended == Channel.INPUT) {
            out.accept(ended.delta(place, 0, whole));
        }
        ObjectNode done = ended.done(place, 0, whole);
        out.accept(ended == Channel.ARGUMENTS ? done.set("name", item.get("name")) : done);
        if (ended.hasParts()) {
            Nodes.array(item, ended.list).add(ended.part(whole));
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
        ObjectNode response = ResponsesDialect.opening(identity).put("status", status);
        if (shortfall != null) {
            response.putObject("incomplete_details").put("reason", shortfall);
        }
        response.putArray("output").addAll(output);
        ResponsesDialect.fillUsage(response, usage);
        closing = List.of(ResponsesDialect.event(status, response));
    }

    private void ensureBegun() {
        if (output.isEmpty()) {
            ObjectNode response = ResponsesDialect.opening(identity);
            out.accept(ResponsesDialect.event("created", response));
            out.accept(ResponsesDialect.event("in_progress", response));
        }
    }

    @Override
    public String responseId() {
        return identity.id(ResponsesDialect.ID_PREFIX);
    }

    @Override
    public List<ObjectNode> closing() {
        return closing;
    }
}
