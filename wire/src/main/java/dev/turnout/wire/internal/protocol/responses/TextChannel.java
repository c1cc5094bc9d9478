package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.json.JsonFields;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The kinds of text that stream inside an output item, and how their events are spelled. */
enum TextChannel {
    TEXT("message", "output_text", "output_text", "text", "content"),
    REFUSAL("message", "refusal", "refusal", "refusal", "content"),
    REASONING("reasoning", "reasoning_text", "reasoning_text", "text", "content"),
    SUMMARY("reasoning", "reasoning_summary_text", "summary_text", "text", "summary"),
    ARGUMENTS("function_call", "function_call_arguments", "", "arguments", ""),
    INPUT("custom_tool_call", "custom_tool_call_input", "", "input", "");

    private static final Map<String, TextChannel> BY_DELTA =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(channel -> channel.deltaType, channel -> channel));

    private final String deltaType;
    private final String doneType;
    private final String partType;
    final String itemType;
    /** The field that holds the whole text, in the part or else in the item. */
    final String field;
    /** The item's list of parts, or "" if the text is the item's own. */
    final String list;

    TextChannel(String itemType, String event, String partType, String field, String list) {
        this.itemType = itemType;
        this.deltaType = "response." + event + ".delta";
        this.doneType = "response." + event + ".done";
        this.partType = partType;
        this.field = field;
        this.list = list;
    }

    static @Nullable TextChannel ofDelta(String eventType) {
        return BY_DELTA.get(eventType);
    }

    static @Nullable TextChannel ofPart(JsonNode part) {
        String type = JsonFields.text(part, "type");
        return Stream.of(values())
                .filter(channel -> channel.hasParts() && channel.partType.equals(type))
                .findFirst()
                .orElse(null);
    }

    boolean hasParts() {
        return !list.isEmpty();
    }

    String indexField() {
        return this == SUMMARY ? "summary_index" : "content_index";
    }

    ObjectNode part(String text) {
        ObjectNode part = JsonFields.typed(partType).put(field, text);
        if (this == TEXT) {
            part.putArray("annotations");
            part.putArray("logprobs");
        }
        return part;
    }

    /** Gives a provider's text part the list that the official SDKs require. */
    static void completePart(JsonNode part) {
        if (part instanceof ObjectNode object && ofPart(part) == TEXT) {
            JsonFields.array(object, "annotations");
        }
    }

    /** The event that says that a part was {@code added} or is {@code done}. */
    ObjectNode partEvent(String stage, ItemPosition item, int index, ObjectNode part) {
        String type = this == SUMMARY ? "response.reasoning_summary_part." : "response.content_part.";
        return item.locate(JsonFields.typed(type + stage))
                .put(indexField(), index)
                .set("part", part);
    }

    ObjectNode delta(ItemPosition item, int index, String text) {
        return complete(JsonFields.typed(deltaType), item, index).put("delta", text);
    }

    ObjectNode done(ItemPosition item, int index, String text) {
        return complete(JsonFields.typed(doneType), item, index).put(field, text);
    }

    /** Gives one of this channel's events the fields that clients require. */
    ObjectNode complete(ObjectNode event, ItemPosition item, int index) {
        item.locate(event);
        if (hasParts()) {
            event.put(indexField(), index);
        }
        if (this == TEXT) {
            JsonFields.array(event, "logprobs");
        }
        return event;
    }
}
