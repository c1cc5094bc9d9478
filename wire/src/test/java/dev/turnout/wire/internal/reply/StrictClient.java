package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a relay's bytes as the least forgiving client would, sharing no code with the codecs. */
final class StrictClient {
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder reasoning = new StringBuilder();
    private final List<StringBuilder> calls = new ArrayList<>();
    private String stop = "";
    private JsonNode usage = MissingNode.getInstance();
    private JsonNode error = MissingNode.getInstance();

    static Seen read(Format format, boolean stream, byte[] bytes) {
        StrictClient client = new StrictClient();
        List<JsonNode> events = stream ? events(format, bytes) : List.of(Json.MAPPER.readTree(bytes));
        List<JsonNode> reply = events;
        if (events.getLast().hasNonNull("error")) {
            client.error = events.getLast().get("error");
            assertThat(client.error.path("message").isString()).isTrue();
            reply = events.subList(0, events.size() - 1);
        }
        assertThat(reply).noneMatch(event -> event.hasNonNull("error"));
        assertThat(events.subList(0, events.size() - 1)).noneMatch(event -> event.has("route"));
        switch (Formats.kind(format)) {
            case OPENAI_CHAT -> reply.forEach(event -> client.chat(event, stream));
            case OPENAI_RESPONSES -> client.responses(reply, stream);
            case ANTHROPIC_MESSAGES -> client.messages(reply, stream);
        }
        assertThat(client.stop.isEmpty()).as("one ending").isEqualTo(client.error.isObject());
        return new Seen(
                client.text.toString(),
                client.reasoning.toString(),
                client.calls.stream().map(StringBuilder::toString).toList(),
                client.stop,
                client.usage,
                client.error,
                events);
    }

    static List<JsonNode> events(Format format, byte[] bytes) {
        String all = new String(bytes, UTF_8);
        assertThat(all).endsWith("\n\n");
        List<String> frames = new ArrayList<>(List.of(all.split("\n\n")));
        boolean done = frames.getLast().equals("data: [DONE]");
        List<JsonNode> events = new ArrayList<>();
        for (String frame : done ? frames.subList(0, frames.size() - 1) : frames) {
            JsonNode event = Json.MAPPER.readTree(frame.substring(frame.indexOf("data: ") + 6));
            String name = format.equals(Format.OPENAI_CHAT)
                    ? ""
                    : "event: " + event.path("type").asString() + "\n";
            assertThat(frame).startsWith(name + "data: ");
            events.add(event);
        }
        assertThat(done)
                .isEqualTo(format.equals(Format.OPENAI_CHAT)
                        && events.getLast().has("route")
                        && !events.getLast().hasNonNull("error"));
        return events;
    }

    private void chat(JsonNode event, boolean stream) {
        assertThat(event.path("object").asString()).isEqualTo(stream ? "chat.completion.chunk" : "chat.completion");
        assertThat(event.path("id").asString()).isNotEmpty();
        assertThat(event.path("created").isNumber()).isTrue();
        usage = event.hasNonNull("usage") ? event.get("usage") : usage;
        for (JsonNode choice : event.required("choices")) {
            if (choice.required("index").intValue() > 0) {
                continue;
            }
            assertThat(stop).isEmpty();
            JsonNode delta = choice.required(stream ? "delta" : "message");
            text.append(delta.hasNonNull("content") ? delta.get("content").stringValue() : "");
            reasoning
                    .append(delta.path("reasoning_content").stringValue(""))
                    .append(delta.path("reasoning").stringValue(""));
            for (JsonNode call : delta.path("tool_calls")) {
                int index = stream ? call.required("index").intValue() : calls.size();
                JsonNode function = call.required("function");
                assertThat(call.has("id") || function.has("name")).isEqualTo(index == calls.size());
                if (index == calls.size()) {
                    assertThat(call.path("type").asString()).isEqualTo("function");
                    addCall(call.required("id"), function.required("name").stringValue());
                }
                calls.get(index).append(function.required("arguments").stringValue());
            }
            stop = choice.required("finish_reason").stringValue("");
            stop = stop == null ? "" : stop;
        }
    }

    private StringBuilder addCall(JsonNode id, String name) {
        assertThat(id.stringValue()).isNotBlank();
        assertThat(calls).noneMatch(call -> call.indexOf(id.stringValue() + " ") == 0);
        calls.add(new StringBuilder(id.stringValue() + " " + name + " "));
        return calls.getLast();
    }

    private void messages(List<JsonNode> all, boolean stream) {
        List<JsonNode> events = all.stream().filter(event -> !is(event, "ping")).toList();
        if (events.isEmpty()) {
            return;
        }
        JsonNode message = stream ? events.getFirst().required("message") : events.getFirst();
        List.of("id", "model", "role", "stop_reason", "stop_sequence").forEach(message::required);
        usage = message.required("usage").deepCopy();
        List.of("input_tokens", "output_tokens").forEach(usage::required);
        message.required("content").forEach(block -> startBlock(block, false));
        stop = message.get("stop_reason").isNull()
                ? ""
                : message.get("stop_reason").stringValue();
        JsonNode open = null;
        int index = -1;
        for (JsonNode event : events.subList(1, events.size())) {
            assertThat(stop.isEmpty()).isEqualTo(!is(event, "message_stop"));
            if (is(event, "content_block_start")) {
                assertThat(open).isNull();
                open = event.required("content_block");
                index++;
                startBlock(open, true);
            } else if (is(event, "content_block_delta")) {
                JsonNode delta = event.required("delta");
                text.append(delta.path("text").asString(""));
                reasoning.append(delta.path("thinking").asString(""));
                if (is(open, "tool_use")) {
                    calls.getLast().append(delta.required("partial_json").stringValue());
                }
            } else if (is(event, "content_block_stop")) {
                if (is(open, "tool_use") && calls.getLast().toString().endsWith(" ")) {
                    calls.getLast().append("{}");
                }
                open = null;
            } else if (is(event, "message_delta")) {
                assertThat(open).isNull();
                assertThat(is(events.getLast(), "message_stop")).isTrue();
                stop = event.required("delta").required("stop_reason").stringValue();
                event.required("usage").required("output_tokens");
                ((ObjectNode) usage).setAll((ObjectNode) event.get("usage"));
            }
            assertThat(event.path("index").asInt(index)).isEqualTo(index);
        }
    }

    private void startBlock(JsonNode block, boolean stream) {
        if (is(block, "text")) {
            text.append(block.required("text").stringValue());
        } else if (is(block, "thinking")) {
            block.required("signature");
            reasoning.append(block.required("thinking").stringValue());
        } else if (is(block, "tool_use")) {
            assertThat(block.required("input").isObject()).isTrue();
            addCall(block.required("id"), block.required("name").stringValue())
                    .append(stream ? "" : block.get("input"));
        }
    }

    private void responses(List<JsonNode> events, boolean stream) {
        if (events.isEmpty()) {
            return;
        }
        JsonNode response = stream ? events.getLast().path("response") : events.getFirst();
        String streamed = stream ? followItems(events) : null;
        if (!response.path("status").asString("").matches("completed|incomplete")) {
            text.append(streamed);
            return;
        }
        List.of("id", "model", "created_at").forEach(response::required);
        stop = response.path("incomplete_details").path("reason").asString("completed");
        usage = response.required("usage");
        List.of("/input_tokens_details/cached_tokens", "/output_tokens_details/reasoning_tokens", "/total_tokens")
                .forEach(usage::requiredAt);
        response.required("output").forEach(this::readItem);
        if (stream) {
            assertThat(streamed).isEqualTo(text.toString());
            assertThat(events.stream().filter(event -> is(event, "response.output_item.done")))
                    .hasSize(response.get("output").size());
        }
    }

    /** Checks that each delta's item and part were announced, and returns the text that streamed. */
    private static String followItems(List<JsonNode> events) {
        assertThat(is(events.getFirst(), "response.created")).isTrue();
        StringBuilder streamed = new StringBuilder();
        List<String> ids = new ArrayList<>();
        Set<String> parts = new HashSet<>();
        int sequence = 0;
        for (JsonNode event : events) {
            assertThat(event.required("sequence_number").intValue()).isBetween(sequence, sequence + 1);
            sequence = event.get("sequence_number").intValue();
            String type = event.required("type").stringValue();
            assertThat(event.path("part").has("annotations")).isEqualTo(is(event.path("part"), "output_text"));
            String part =
                    event.path("output_index") + "/" + event.path("content_index") + "/" + event.path("summary_index");
            if (type.equals("response.output_item.added")) {
                assertThat(event.required("output_index").intValue()).isEqualTo(ids.size());
                ids.add(event.requiredAt("/item/id").stringValue());
            } else if (type.endsWith("part.added")) {
                parts.add(part);
            } else if (type.endsWith(".delta")) {
                assertThat(event.required("item_id").stringValue())
                        .isEqualTo(ids.get(event.required("output_index").intValue()));
                assertThat(parts.contains(part)).isEqualTo(event.has("content_index") || event.has("summary_index"));
                streamed.append(
                        type.equals("response.output_text.delta")
                                ? event.get("delta").stringValue()
                                : "");
            } else if (type.matches("response.(completed|incomplete|failed)")) {
                assertThat(event).isSameAs(events.getLast());
            }
        }
        return streamed.toString();
    }

    private void readItem(JsonNode item) {
        item.required("id");
        if (is(item, "message")) {
            item.required("content")
                    .forEach(part -> text.append(part.path("text").asString("")));
        } else if (is(item, "reasoning")) {
            item.required("summary")
                    .forEach(part -> reasoning.append(part.required("text").stringValue()));
            item.path("content")
                    .forEach(part -> reasoning.append(part.required("text").stringValue()));
        } else if (item.has("call_id")) {
            String namespace = item.has("namespace") ? item.get("namespace").stringValue() + "." : "";
            JsonNode arguments = item.has("input") ? item.get("input") : item.required("arguments");
            addCall(item.get("call_id"), namespace + item.path("name").asString("tool_search"))
                    .append(arguments.isString() ? arguments.stringValue() : arguments);
        }
    }

    private static boolean is(JsonNode node, String type) {
        return node.path("type").asString("").equals(type);
    }
}
