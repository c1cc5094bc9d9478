package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads Responses events. */
final class ResponsesReplyDecoder implements ReplyCodec.Decoder {
    private final ReplySink out;
    private final ResponsesUsage usage;
    private final List<OutputItem> items = new ArrayList<>();
    private final Map<Integer, OutputItem> byIndex = new HashMap<>();
    private final Map<String, OutputItem> byId = new HashMap<>();
    private List<ObjectNode> closing = List.of();
    private String id = "";

    ResponsesReplyDecoder(ReplySink out) {
        this.out = out;
        this.usage = new ResponsesUsage(out.meter());
    }

    @Override
    public void read(ObjectNode event) {
        String type = JsonFields.text(event, "type");
        JsonNode response = event.path("response");
        if (response.isObject()) {
            usage.read(response);
        }
        if (type.equals("error") || type.equals("response.error") || JsonFields.present(event.path("error"))) {
            out.fail(event);
            return;
        }
        switch (type) {
            case "response.created" -> begin(event);
            case "response.queued", "response.in_progress" -> {
                ensureBegun(response);
                stamp(JsonFields.child(event, "response"));
                out.forward(event);
            }
            case "response.output_item.added" -> addItem(event);
            case "response.output_item.done" -> finishItem(event);
            case "response.completed", "response.incomplete", "response.done" -> stop(type, event);
            case "response.failed", "response.cancelled" -> fail(response);
            default -> readOther(type, event);
        }
    }

    private void begin(ObjectNode event) {
        if (!items.isEmpty()) {
            throw new WireException("a second response started inside the reply");
        }
        if (id.isEmpty()) {
            ObjectNode response = JsonFields.child(event, "response");
            JsonFields.fill(response, "id", out.identity().id(ResponsesProtocol.ID_PREFIX));
            id = JsonFields.text(response, "id");
            stamp(response).putArray("output");
            out.forward(event);
        }
    }

    private void ensureBegun(JsonNode later) {
        if (id.isEmpty()) {
            ObjectNode response = ResponsesProtocol.opening(out.identity());
            JsonFields.update(response, later);
            response.put("status", "in_progress").putNull("usage").putNull("incomplete_details");
            begin(ResponsesProtocol.event("created", response));
        }
    }

    private ObjectNode stamp(ObjectNode response) {
        response.put("id", id)
                .put("object", "response")
                .put("model", out.identity().model());
        JsonFields.fill(response, "created_at", out.identity().created());
        JsonFields.array(response, "output");
        ResponsesProtocol.opening(out.identity()).forEachEntry(response::putIfAbsent);
        return response;
    }

    private OutputItem register(int index, OutputItem item) {
        items.add(item);
        byId.put(item.id(), item);
        if (index >= 0) {
            byIndex.put(index, item);
        }
        return item;
    }

    /** Some servers leave the index out, and some change an item's id from event to event. */
    private @Nullable OutputItem find(ObjectNode event, String itemId) {
        int index = JsonFields.index(event, "output_index");
        OutputItem indexed = byIndex.get(index);
        if (indexed != null && !indexed.isDone()) {
            return indexed;
        }
        if (byId.containsKey(itemId) && (index < 0 || indexed != null)) {
            return byId.get(itemId);
        }
        if (index >= 0) {
            return itemId.isEmpty() ? indexed : null;
        }
        return items.isEmpty() || items.getLast().isDone() ? null : items.getLast();
    }

    private void addItem(ObjectNode event) {
        ensureBegun(MissingNode.getInstance());
        JsonNode item = event.path("item");
        int index = JsonFields.index(event, "output_index");
        // A call without its name cannot be announced yet. It is sent when an event shows it whole.
        if (!item.isObject()
                || (item.has("call_id")
                        && item.has("name")
                        && JsonFields.text(item, "name").isEmpty())) {
            byIndex.remove(index);
        } else {
            register(index, new OutputItem(out, items.size(), event));
        }
    }

    private void finishItem(ObjectNode event) {
        ensureBegun(event.path("response"));
        ObjectNode whole = JsonFields.child(event, "item");
        OutputItem item = find(event, JsonFields.text(whole, "id"));
        if (item == null || !item.type().equals(JsonFields.text(whole, "type"))) {
            item = register(JsonFields.index(event, "output_index"), OutputItem.late(out, items.size(), whole));
        }
        if (!item.isDone()) {
            usage.readItem(whole);
            item.finish(event);
        }
    }

    private void readOther(String type, ObjectNode event) {
        TextChannel channel = TextChannel.ofDelta(type);
        if (channel == null && !JsonFields.isIdentifier(type)) {
            return;
        }
        if (channel == null && !event.has("item_id") && !event.has("output_index") && !event.has("part")) {
            // A provider's own keep-alive, for one; clients accept nothing before the response is created.
            if (!id.isEmpty()) {
                out.forward(event);
            }
            return;
        }
        OutputItem item = find(event, JsonFields.text(event, "item_id"));
        TextChannel content = channel != null ? channel : TextChannel.ofPart(event.path("part"));
        if (channel != null && item != null && !item.takes(channel)) {
            item = null;
        }
        if (item == null && content != null && content.hasParts()) {
            ensureBegun(MissingNode.getInstance());

            ObjectNode unannounced = JsonFields.typed(content.itemType)
                    .put("id", JsonFields.text(event, "item_id"))
                    .put("status", "in_progress");
            item = register(JsonFields.index(event, "output_index"), OutputItem.late(out, items.size(), unannounced));
        }
        // Fragments of an unannounced call name no tool. The call is sent when an event shows it whole.
        if (item != null) {
            item.read(type, event);
        }
    }

    private void stop(String type, ObjectNode event) {
        ObjectNode response = JsonFields.child(event, "response");
        String status = JsonFields.text(response, "status");
        if (JsonFields.present(response.path("error")) || status.equals("failed") || status.equals("cancelled")) {
            fail(response);
            return;
        }
        ensureBegun(response);
        boolean incomplete = type.equals("response.incomplete") || status.equals("incomplete");
        String outcome = incomplete ? "incomplete" : "completed";
        List<ObjectNode> output = reconcile(JsonFields.objects(response, "output"), outcome);
        stamp(response).put("status", outcome).putArray("output").addAll(output);
        ResponsesProtocol.fillUsage(response, out.meter().usage());
        closing = List.of(event.put("type", "response." + outcome));
        boolean filtered =
                JsonFields.text(response.path("incomplete_details"), "reason").equals("content_filter");
        if (filtered || items.stream().anyMatch(OutputItem::refused)) {
            out.stop(StopReason.REFUSAL);
        } else {
            out.stop(incomplete ? StopReason.LENGTH : StopReason.END_TURN);
        }
    }

    /** The final output. Servers leave items out of it, or out of the events, and clients read either one. */
    private List<ObjectNode> reconcile(List<ObjectNode> listed, String outcome) {
        Map<OutputItem, ObjectNode> finals = new HashMap<>();
        Map<String, Deque<OutputItem>> unlisted = unlistedByType(listed);
        List<ObjectNode> unseen = new ArrayList<>();
        for (ObjectNode whole : listed) {
            String type = JsonFields.text(whole, "type");
            OutputItem item = byId.get(JsonFields.text(whole, "id"));
            if (item == null || !item.type().equals(type) || finals.containsKey(item)) {
                item = unlisted.getOrDefault(type, new ArrayDeque<>()).poll();
            }
            if (item == null) {
                unseen.add(whole);
            } else {
                finals.put(item, whole);
            }
        }
        List<ObjectNode> output = new ArrayList<>();
        for (OutputItem item : items) {
            ObjectNode whole = finals.get(item);
            if (!item.isDone()) {
                item.finishUnannounced(whole, outcome);
            }
            output.add(item.listed(whole));
        }
        for (ObjectNode whole : unseen) {
            OutputItem item = register(-1, OutputItem.late(out, items.size(), whole));
            item.finishUnannounced(whole, outcome);
            output.add(item.listed(null));
        }
        return output;
    }

    /** The streamed items that the final output does not name, which it may yet hold under other ids. */
    private Map<String, Deque<OutputItem>> unlistedByType(List<ObjectNode> listed) {
        Set<String> ids =
                listed.stream().map(whole -> JsonFields.text(whole, "id")).collect(Collectors.toSet());
        return items.stream()
                .filter(item -> !ids.contains(item.id()) || !item.equals(byId.get(item.id())))
                .collect(Collectors.groupingBy(OutputItem::type, Collectors.toCollection(ArrayDeque::new)));
    }

    private void fail(JsonNode response) {
        JsonNode error = response.path("error");
        out.fail(
                JsonFields.present(error)
                        ? Json.object().set("error", error)
                        : Json.object()
                                .put("message", "The provider ended the response without an answer or a reason"));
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
