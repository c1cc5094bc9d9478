package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The text that streams inside one output item. It sees that every delta's part is announced first. */
final class ItemText {
    static final List<String> PART_LISTS = List.of("summary", "content");

    private final ReplySink out;
    private final ItemPosition place;
    private final Listener listener;
    private final Map<Slot, StringBuilder> streamed = new LinkedHashMap<>();
    private final Map<String, Integer> announced = new HashMap<>();
    private @Nullable Slot lastSlot;

    interface Listener {
        /** Takes more text; {@code anotherPart} says that the text before it went to a different part. */
        void text(TextChannel channel, String text, boolean anotherPart);
    }

    /** Where a text streams: a part of the item, or the item's own field. */
    private record Slot(TextChannel channel, int index) {}

    ItemText(ReplySink out, ItemPosition place, ObjectNode item, Listener listener) {
        this.out = out;
        this.place = place;
        this.listener = listener;
        PART_LISTS.forEach(
                list -> announced.put(list, JsonFields.objects(item, list).size()));
    }

    void readDelta(TextChannel channel, ObjectNode event) {
        Slot slot = new Slot(channel, Math.max(0, JsonFields.index(event, channel.indexField())));
        String text = JsonFields.text(event, "delta");
        add(slot, text);
        out.forward(channel.complete(event.put("delta", text), place, slot.index()));
    }

    /** Prepares for an event that adds a part, or one that ends a part or its text. */
    void readPart(TextChannel channel, ObjectNode event, boolean adds) {
        int index = Math.max(0, JsonFields.index(event, channel.indexField()));
        announce(channel, adds ? index - 1 : index);
        announced.merge(channel.list, index + 1, Math::max);
        event.put(channel.indexField(), index);
    }

    /** The official SDKs keep parts in a list, and throw on an index that no event announced. */
    private void announce(TextChannel channel, int upTo) {
        while (channel.hasParts() && announced.getOrDefault(channel.list, 0) <= upTo) {
            out.track();
            int index = announced.merge(channel.list, 1, Integer::sum) - 1;
            out.forward(channel.partEvent("added", place, index, channel.part("")));
        }
    }

    private void add(Slot slot, String text) {
        announce(slot.channel(), slot.index());
        if (!text.isEmpty()) {
            streamed.computeIfAbsent(slot, unseen -> new StringBuilder()).append(text);
            listener.text(slot.channel(), text, lastSlot != null && !lastSlot.equals(slot));
            lastSlot = slot;
        }
    }

    private void send(Slot slot, String text) {
        add(slot, text);
        out.forward(slot.channel().delta(place, slot.index(), text));
    }

    /** Makes a finished item's parts and the deltas agree, since some servers send only the one or the other. */
    void settleParts(ObjectNode whole) {
        if (streamed.isEmpty()) {
            PART_LISTS.forEach(list -> sendParts(list, JsonFields.objects(whole, list)));
        } else if (PART_LISTS.stream().noneMatch(list -> JsonFields.present(whole.path(list)))) {
            streamed.forEach((slot, text) -> {
                if (slot.channel().hasParts()) {
                    JsonFields.array(whole, slot.channel().list)
                            .add(slot.channel().part(text.toString()));
                }
            });
        }
        streamed.clear();
    }

    private void sendParts(String list, List<ObjectNode> parts) {
        for (int index = 0; index < parts.size(); index++) {
            ObjectNode part = parts.get(index);
            TextChannel channel = TextChannel.ofPart(part);
            if (channel == null || !channel.list.equals(list)) {
                out.lost("a part of an unknown type");
                continue;
            }
            boolean unannounced = announced.getOrDefault(list, 0) <= index;
            String text = JsonFields.text(part, channel.field);
            send(new Slot(channel, index), text);
            if (unannounced) {
                TextChannel.completePart(part);
                out.forward(channel.done(place, index, text));
                out.forward(channel.partEvent("done", place, index, part));
            }
        }
    }

    /** Does the same for a call's arguments or input. */
    void settleField(TextChannel channel, ObjectNode whole) {
        Slot slot = new Slot(channel, 0);
        String sent = streamed.getOrDefault(slot, new StringBuilder()).toString();
        String all = JsonFields.jsonText(whole, channel.field);
        if (all.isEmpty()) {
            whole.put(channel.field, sent);
        } else if (all.length() > sent.length() && all.startsWith(sent)) {
            send(slot, all.substring(sent.length()));
            out.forward(channel.done(place, 0, all));
        }
        streamed.clear();
    }
}
