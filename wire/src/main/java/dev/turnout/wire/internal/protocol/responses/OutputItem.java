package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One of a provider's output items, from its announcement to its end. */
final class OutputItem {
    private static final int NONE = -1;
    private static final String PARAGRAPH = "\n\n";

    private final ReplySink out;
    private final ItemPosition place;
    private final String type;
    private final ItemText text;
    private final Block.@Nullable Call call;
    private final int block;
    private ObjectNode item;

    private boolean done;
    private boolean refused;

    /** Announces the item of an {@code added} event. */
    OutputItem(ReplySink out, int index, ObjectNode event) {
        out.track();
        this.out = out;
        this.item = JsonFields.child(event, "item");
        this.type = JsonFields.text(item, "type");
        String id = JsonFields.text(item, "id");
        this.place = new ItemPosition(index, id.isEmpty() ? out.identity().id(idPrefix(type), index) : id);
        this.call = callOf(out, item);
        if (JsonFields.isIdentifier(JsonFields.text(item, "phase"))) {
            out.keepState(new Part.Signature(
                    Format.OPENAI_RESPONSES,
                    JsonFields.typed(ResponsesItems.PHASE)
                            .set("phase", item.get("phase"))
                            .toString()));
        }
        this.block = switch (type) {
            case "message" -> out.start(new Block.Text());
            case "reasoning" -> out.start(new Block.Reasoning(true));
            default -> call == null ? NONE : out.start(call);
        };
        restore(item);
        this.text = new ItemText(out, place, item, this::onText);
        out.forward(event.put("output_index", index));
    }

    /** Announces an item that was first seen whole. Its content follows as deltas when it is finished. */
    static OutputItem late(ReplySink out, int index, ObjectNode whole) {
        ObjectNode empty = emptied(whole);
        if (empty.has("status")) {
            empty.put("status", "in_progress");
        }
        return new OutputItem(out, index, new ItemPosition(index, "").event("added", empty));
    }

    private static ObjectNode emptied(ObjectNode whole) {
        ObjectNode empty = JsonFields.copy(whole);
        switch (JsonFields.text(whole, "type")) {
            case "message", "reasoning" ->
                ItemText.PART_LISTS.stream().filter(empty::has).forEach(empty::putArray);
            case "function_call" -> empty.put("arguments", "");
            case "custom_tool_call" -> empty.put("input", "");
            default -> {}
        }
        return empty;
    }

    static String idPrefix(String type) {
        return switch (type) {
            case "message" -> "msg_";
            case "reasoning" -> "rs_";
            case "function_call" -> "fc_";
            case "custom_tool_call" -> "ctc_";
            case "tool_search_call" -> "tsc_";
            default -> "item_";
        };
    }

    private static Block.@Nullable Call callOf(ReplySink out, ObjectNode item) {
        String id = JsonFields.text(item, "call_id");
        return switch (JsonFields.text(item, "type")) {
            case "function_call", "custom_tool_call" -> {
                String name = JsonFields.text(item, "name");
                String namespace = JsonFields.text(item, "namespace");
                ClientTool tool = out.tool(name);
                yield out.call(id, namespace.isEmpty() ? tool : new ClientTool(name, namespace, tool.kind()));
            }
            case "tool_search_call" ->
                JsonFields.text(item, "execution").equals("client")
                        ? out.call(id, new ClientTool("tool_search", null, ClientTool.Kind.TOOL_SEARCH))
                        : null;
            default -> null;
        };
    }

    String type() {
        return type;
    }

    String id() {
        return place.id();
    }

    boolean isDone() {
        return done;
    }

    boolean takes(TextChannel channel) {
        return block == NONE || channel.itemType.equals(type);
    }

    boolean refused() {
        return refused;
    }

    /** The finished item, with whatever the final response's copy of it adds. */
    ObjectNode listed(@Nullable ObjectNode fromResponse) {
        if (fromResponse == null) {
            return item;
        }
        ObjectNode merged = JsonFields.copy(item);
        fromResponse.forEachEntry((field, value) -> {
            if (JsonFields.present(value) || !merged.has(field)) {
                merged.set(field, value);
            }
        });
        return restore(merged);
    }

    /** Gives a copy of the item the id, call id and tool name that the client knows, and the fields that it needs. */
    private ObjectNode restore(ObjectNode copy) {
        copy.put("id", place.id());
        if (type.equals("message")) {
            JsonFields.fill(copy, "role", "assistant");
            JsonFields.fill(copy, "status", done ? "completed" : "in_progress");
            JsonFields.array(copy, "content");
            JsonFields.objects(copy, "content").forEach(TextChannel::completePart);
        } else if (type.equals("reasoning")) {
            JsonFields.array(copy, "summary");
        } else if (call != null) {
            copy.put("call_id", call.id());
            if (!type.equals("tool_search_call")) {
                copy.put("name", call.tool().name());
            }
            if (call.tool().namespace() != null) {
                copy.put("namespace", call.tool().namespace());
            }
        }
        if (type.equals("function_call")) {
            String arguments = JsonFields.jsonText(copy, "arguments");
            copy.put("arguments", done && arguments.isBlank() ? "{}" : arguments);
        }
        return copy;
    }

    /** Reads any event about this item other than its announcement and its end. */
    void read(String eventType, ObjectNode event) {
        TextChannel channel = TextChannel.ofDelta(eventType);
        if (channel != null) {
            if (done) {
                throw new WireException("a delta came for an output item that is done");
            }
            text.readDelta(channel, event);
            return;
        }
        TextChannel part = TextChannel.ofPart(event.path("part"));
        if (part != null) {
            TextChannel.completePart(event.path("part"));
            text.readPart(part, event, eventType.endsWith(".added"));
        } else if (eventType.equals("response.output_text.done")) {
            text.readPart(TextChannel.TEXT, event, false);
            JsonFields.array(event, "logprobs");
        } else if (call != null && event.has("name")) {
            event.put("name", call.tool().name());
        }
        out.forward(place.locate(event));
    }

    private void onText(TextChannel channel, String more, boolean anotherPart) {
        refused |= channel == TextChannel.REFUSAL;
        if (block == NONE || channel == TextChannel.INPUT) {
            out.keep(more);
        } else {
            out.delta(block, anotherPart && type.equals("reasoning") ? PARAGRAPH + more : more);
        }
    }

    /** Ends the item with a {@code done} event. */
    void finish(ObjectNode event) {
        ObjectNode whole = JsonFields.child(event, "item");
        switch (type) {
            case "message", "reasoning" -> text.settleParts(whole);
            case "function_call" -> text.settleField(TextChannel.ARGUMENTS, whole);
            case "custom_tool_call" -> text.settleField(TextChannel.INPUT, whole);
            default -> {}
        }
        if (JsonFields.objects(whole, "content").stream()
                .anyMatch(part -> JsonFields.present(part.path("annotations")))) {
            out.lost("citations");
        }
        done = true;
        item = restore(whole);
        report();
        out.forward(event.put("output_index", place.index()));
    }

    /** Ends an item that had no {@code done} event: as the final response shows it, or else as its deltas add up. */
    void finishUnannounced(@Nullable ObjectNode fromResponse, String status) {
        finish(place.event(
                "done", fromResponse != null ? fromResponse : emptied(item).put("status", status)));
    }

    private void report() {
        if (block == NONE) {
            out.opaque(new Part.Native(Format.OPENAI_RESPONSES, type, item.toString()));
            return;
        }
        switch (type) {
            // The copy in the announcement may hold only a part of the encrypted content.
            case "reasoning" -> out.sign(block, new Part.Signature(Format.OPENAI_RESPONSES, item.toString()));
            case "custom_tool_call" -> out.delta(block, ClientTool.wrapInput(JsonFields.text(item, "input")));
            case "tool_search_call" -> out.delta(block, JsonFields.jsonText(item, "arguments"));
            default -> {}
        }
        out.end(block);
    }
}
