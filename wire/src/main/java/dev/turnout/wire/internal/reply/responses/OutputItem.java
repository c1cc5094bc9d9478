package dev.turnout.wire.internal.reply.responses;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.event.Block;
import dev.turnout.wire.internal.reply.event.CallArguments;
import dev.turnout.wire.internal.reply.event.Decoding;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One of a provider's output items, from its announcement to its end. */
final class OutputItem {
    private static final int NONE = -1;
    private static final String PARAGRAPH = "\n\n";
    private static final List<String> PART_LISTS = List.of("summary", "content");

    private final Decoding out;
    private final Place place;
    private final String type;
    private final Map<Slot, StringBuilder> streamed = new LinkedHashMap<>();
    private final Map<String, Integer> announced = new HashMap<>();
    private final Block.@Nullable Call call;
    private final int block;
    private ObjectNode item;
    private @Nullable Slot lastSlot;
    private boolean done;
    private boolean refused;

    /** Where a text streams: a part of the item, or the item's own field. */
    private record Slot(Channel channel, int index) {}

    /** Announces the item of an {@code added} event. */
    OutputItem(Decoding out, int index, ObjectNode event) {
        out.track();
        this.out = out;
        this.item = Nodes.child(event, "item");
        this.type = Nodes.text(item, "type");
        String id = Nodes.text(item, "id");
        this.place = new Place(index, id.isEmpty() ? out.identity().id(idPrefix(type), index) : id);
        this.call = callOf(out, item);
        this.block = switch (type) {
            case "message" -> out.start(new Block.Text());
            case "reasoning" -> out.start(new Block.Reasoning(true));
            default -> call == null ? NONE : out.start(call);
        };
        restore(item);
        PART_LISTS.forEach(list -> announced.put(list, Nodes.objects(item, list).size()));
        out.forward(event.put("output_index", index));
    }

    /** Announces an item that was first seen whole. Its content follows as deltas when it is finished. */
    static OutputItem late(Decoding out, int index, ObjectNode whole) {
        ObjectNode empty = Nodes.copy(whole);
        switch (Nodes.text(whole, "type")) {
            case "message", "reasoning" ->
                PART_LISTS.stream().filter(empty::has).forEach(empty::putArray);
            case "function_call" -> empty.put("arguments", "");
            case "custom_tool_call" -> empty.put("input", "");
            default -> {}
        }
        if (empty.has("status")) {
            empty.put("status", "in_progress");
        }
        return new OutputItem(out, index, new Place(index, "").event("added", empty));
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

    private static Block.@Nullable Call callOf(Decoding out, ObjectNode item) {
        String id = Nodes.text(item, "call_id");
        return switch (Nodes.text(item, "type")) {
            case "function_call", "custom_tool_call" -> {
                String name = Nodes.text(item, "name");
                String namespace = Nodes.text(item, "namespace");
                ClientTool tool = out.tool(name);
                yield out.call(id, namespace.isEmpty() ? tool : new ClientTool(name, namespace, tool.kind()));
            }
            case "tool_search_call" ->
                Nodes.text(item, "execution").equals("client")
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

    boolean refused() {
        return refused;
    }

    /** The item as its last event showed it. */
    ObjectNode latest() {
        return item;
    }

    /** Gives a copy of the item the id, call id and tool name that the client knows, and the fields that it needs. */
    ObjectNode restore(ObjectNode copy) {
        copy.put("id", place.id());
        if (type.equals("message")) {
            Nodes.fill(copy, "role", "assistant");
            Nodes.array(copy, "content");
            Nodes.objects(copy, "content").stream()
                    .filter(part -> Channel.ofPart(part) == Channel.TEXT)
                    .forEach(part -> Nodes.array(part, "annotations"));
        } else if (type.equals("reasoning")) {
            Nodes.array(copy, "summary");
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
            String arguments = Nodes.jsonText(copy, "arguments");
            copy.put("arguments", done && arguments.isBlank() ? "{}" : arguments);
        }
        return copy;
    }

    /** Reads any event about this item between its announcement and its end. */
    void read(String eventType, ObjectNode event) {
        Channel channel = Channel.ofDelta(eventType);
        if (channel != null) {
            Slot slot = new Slot(channel, Math.max(0, Nodes.index(event, channel.indexField())));
            add(slot, Nodes.text(event, "delta"));
            out.forward(channel.complete(event, place, slot.index()));
            return;
        }
        Channel part = Channel.ofPart(event.path("part"));
        if (part != null) {
            int index = Math.max(0, Nodes.index(event, part.indexField()));
            event.put(part.indexField(), index);
            announced.merge(part.list, index + 1, Math::max);
        } else if (eventType.equals("response.output_text.done")) {
            Channel.TEXT.complete(event, place, Math.max(0, Nodes.index(event, "content_index")));
        } else if (call != null && event.has("name")) {
            event.put("name", call.tool().name());
        }
        out.forward(place.locate(event));
    }

    private void add(Slot slot, String text) {
        if (done) {
            throw new WireException("a delta came for an output item that is done");
        }
        Channel channel = slot.channel();
        // The official SDKs throw on a delta for a part that was never announced.
        while (channel.hasParts() && announced.getOrDefault(channel.list, 0) <= slot.index()) {
            out.track();
            int index = announced.merge(channel.list, 1, Integer::sum) - 1;
            out.forward(channel.partEvent("added", place, index, channel.part("")));
        }
        if (text.isEmpty()) {
            return;
        }
        streamed.computeIfAbsent(slot, unseen -> new StringBuilder()).append(text);
        refused |= channel == Channel.REFUSAL;
        if (block == NONE || type.equals("custom_tool_call") || type.equals("tool_search_call")) {
            out.keep(text);
            return;
        }
        if (type.equals("reasoning") && lastSlot != null && !lastSlot.equals(slot)) {
            out.delta(block, PARAGRAPH);
        }
        lastSlot = slot;
        out.delta(block, text);
    }

    /** Ends the item with a {@code done} event, first sending as deltas whatever only that event holds. */
    void finish(ObjectNode event) {
        ObjectNode whole = Nodes.child(event, "item");
        if (type.equals("message") || type.equals("reasoning")) {
            // Servers number parts loosely, so an item that streamed any text is taken to have streamed it all.
            boolean streamedAny = !streamed.isEmpty();
            PART_LISTS.forEach(list -> catchUpParts(Nodes.objects(whole, list), streamedAny));
        } else if (type.equals("function_call")) {
            catchUpField(Channel.ARGUMENTS, whole);
        } else if (type.equals("custom_tool_call")) {
            catchUpField(Channel.INPUT, whole);
        }
        done = true;
        streamed.clear();
        item = restore(whole.put("type", type));
        report();
        out.forward(event.put("output_index", place.index()));
    }

    /** Ends an item that had no {@code done} event: as the final response shows it, or else as its deltas add up. */
    void finishUnannounced(@Nullable ObjectNode fromResponse) {
        ObjectNode whole = fromResponse;
        if (whole == null) {
            whole = item.deepCopy().put("status", "completed");
            PART_LISTS.stream().filter(whole::has).forEach(whole::putArray);
            for (Map.Entry<Slot, StringBuilder> entry : streamed.entrySet()) {
                Channel channel = entry.getKey().channel();
                if (channel.hasParts()) {
                    Nodes.array(whole, channel.list)
                            .add(channel.part(entry.getValue().toString()));
                } else {
                    whole.put(channel.field, entry.getValue().toString());
                }
            }
        }
        finish(place.event("done", whole));
    }

    private void catchUpParts(List<ObjectNode> parts, boolean streamedAny) {
        for (int index = 0; index < parts.size(); index++) {
            ObjectNode part = parts.get(index);
            Channel channel = Channel.ofPart(part);
            if (Nodes.present(part.path("annotations"))) {
                out.lost("citations");
            }
            if (channel != null && !streamedAny) {
                boolean unannounced = announced.getOrDefault(channel.list, 0) <= index;
                String text = Nodes.text(part, channel.field);
                send(new Slot(channel, index), text);
                if (unannounced) {
                    out.forward(channel.done(place, index, text));
                    out.forward(channel.partEvent("done", place, index, part));
                }
            }
        }
    }

    private void catchUpField(Channel channel, ObjectNode whole) {
        Slot slot = new Slot(channel, 0);
        String sent = streamed.getOrDefault(slot, new StringBuilder()).toString();
        String all = Nodes.jsonText(whole, channel.field);
        if (all.isEmpty()) {
            whole.put(channel.field, sent);
        } else if (all.length() > sent.length() && all.startsWith(sent)) {
            send(slot, all.substring(sent.length()));
            out.forward(channel.done(place, 0, all));
        }
    }

    private void send(Slot slot, String text) {
        add(slot, text);
        out.forward(slot.channel().delta(place, slot.index(), text));
    }

    private void report() {
        if (block == NONE) {
            out.opaque(new Part.Native(Format.OPENAI_RESPONSES, type, item.toString()));
            return;
        }
        switch (type) {
            // The copy in the announcement may hold only a part of the encrypted content.
            case "reasoning" -> out.seal(block, new Part.Seal(Format.OPENAI_RESPONSES, item.toString()));
            case "custom_tool_call" -> out.delta(block, CallArguments.ofInput(Nodes.text(item, "input")));
            case "tool_search_call" -> out.delta(block, Nodes.jsonText(item, "arguments"));
            default -> {}
        }
        out.end(block);
    }
}
