package dev.turnout.testkit;

import static dev.turnout.testkit.Json.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

final class ResponsesReplies implements ReplyFormat {
    /** Signs the ids of what was stored. Any model of the provider may refer to those. */
    static final String STORE = "store";

    @Override
    public ObjectNode body(ResolvedReply answer) {
        FakeReply reply = answer.reply();
        List<ObjectNode> output = new ArrayList<>();
        if (reply.reasoning != null) {
            output.add(reasoning(answer, reply.reasoning));
        }
        if (!reply.deltas.isEmpty()) {
            output.add(message(answer, "completed", List.of(outputText(answer.text()))));
        }
        for (int i = 0; i < reply.calls.size(); i++) {
            output.add(call(answer, i, "completed", reply.calls.get(i).arguments()));
        }
        ObjectNode response = response(answer, status(answer), output);
        String incomplete = incompleteReason(answer);
        if (incomplete != null) {
            response.set("incomplete_details", object("reason", incomplete));
        }
        return withUsage(answer, response);
    }

    @Override
    public List<Event> events(ResolvedReply answer) {
        FakeReply reply = answer.reply();
        List<Event> events = new ArrayList<>();
        for (String type : List.of("response.created", "response.in_progress")) {
            events.add(Event.opening(object("type", type, "response", response(answer, "in_progress", List.of()))));
        }
        int index = 0;
        if (reply.reasoning != null) {
            streamReasoning(new Item(events, index++, id(answer, "rs_", 0)), answer, reply.reasoning);
        }
        if (!reply.deltas.isEmpty()) {
            streamText(new Item(events, index++, id(answer, "msg_", 0)), answer);
        }
        for (int i = 0; i < reply.calls.size(); i++) {
            streamCall(new Item(events, index++, callItemId(answer, i)), answer, i);
        }
        events.add(Event.closing(() -> object("type", "response." + status(answer), "response", body(answer))));
        return events;
    }

    @Override
    public String frame(ObjectNode data, long sequence) {
        return ReplyFormat.super.frame(data.put("sequence_number", sequence), sequence);
    }

    @Override
    public ObjectNode errorEvent(FakeError error) {
        String code = Objects.requireNonNullElse(
                error.code(), error.status() == 429 ? "rate_limit_exceeded" : "server_error");
        ObjectNode nested = errorBody(new FakeError(error.status(), error.message(), code));
        // The reference puts these fields at the top; the service also nests them, and that is what its SDKs raise on.
        return object("type", "error", "code", code, "message", error.message(), "param", null)
                .setAll(nested);
    }

    static ObjectNode compaction(ResolvedReply answer) {
        ObjectNode item =
                object("id", id(answer, "cmp_", 0), "type", "compaction", "encrypted_content", secret(answer));
        return withUsage(
                answer,
                object("id", id(answer, "resp_", 0), "object", "response.compaction")
                        .setAll(object("created_at", ResolvedReply.CREATED, "output", List.of(item))));
    }

    /** The events of one output item. */
    private record Item(List<Event> events, int index, String id) {
        void item(String stage, Supplier<ObjectNode> item) {
            events.add(Event.structure(
                    () -> object("type", "response.output_item." + stage, "output_index", index, "item", item.get())));
        }

        void step(String type, Supplier<ObjectNode> fields) {
            events.add(Event.structure(() -> event(type).setAll(fields.get())));
        }

        void delta(String type, int times, ObjectNode fields) {
            events.add(Event.delta(times, event(type + ".delta").setAll(fields)));
        }

        private ObjectNode event(String type) {
            return object("type", "response." + type, "item_id", id, "output_index", index);
        }
    }

    private static void streamReasoning(Item item, ResolvedReply answer, String text) {
        item.item("added", () -> object("id", item.id(), "type", "reasoning", "summary", List.of()));
        if (!text.isEmpty()) {
            item.step("reasoning_summary_part.added", () -> object("summary_index", 0, "part", summary("")));
            for (String word : FakeReply.words(text)) {
                item.delta("reasoning_summary_text", 1, object("summary_index", 0, "delta", word));
            }
            item.step("reasoning_summary_text.done", () -> object("summary_index", 0, "text", text));
            item.step("reasoning_summary_part.done", () -> object("summary_index", 0, "part", summary(text)));
        }
        item.item("done", () -> reasoning(answer, text));
    }

    private static void streamText(Item item, ResolvedReply answer) {
        item.item("added", () -> message(answer, "in_progress", List.of()));
        item.step("content_part.added", () -> object("content_index", 0, "part", outputText("")));
        for (String delta : answer.reply().deltas) {
            ObjectNode fields = object("content_index", 0, "delta", delta, "logprobs", List.of());
            item.delta("output_text", answer.reply().repeats, fields);
        }
        item.step("output_text.done", () -> object("content_index", 0, "text", answer.text(), "logprobs", List.of()));
        item.step("content_part.done", () -> object("content_index", 0, "part", outputText(answer.text())));
        item.item("done", () -> message(answer, "completed", List.of(outputText(answer.text()))));
    }

    private static void streamCall(Item item, ResolvedReply answer, int index) {
        FakeCall call = answer.reply().calls.get(index);
        String type = call.custom() ? "custom_tool_call_input" : "function_call_arguments";
        item.item("added", () -> call(answer, index, "in_progress", ""));
        ResolvedReply.halves(call.arguments()).forEach(half -> item.delta(type, 1, object("delta", half)));
        item.step(type + ".done", () -> object("name", call.name(), argumentsField(call), call.arguments()));
        item.item("done", () -> call(answer, index, "completed", call.arguments()));
    }

    private static ObjectNode reasoning(ResolvedReply answer, String text) {
        List<ObjectNode> summary = text.isEmpty() ? List.of() : List.of(summary(text));
        return object("id", id(answer, "rs_", 0), "type", "reasoning", "summary", summary)
                .put("encrypted_content", secret(answer));
    }

    private static String secret(ResolvedReply answer) {
        return Signatures.wrap(answer.request().model(), "gAAAA" + answer.serial() + "x");
    }

    private static ObjectNode summary(String text) {
        return object("type", "summary_text", "text", text);
    }

    private static ObjectNode outputText(String text) {
        return object("type", "output_text", "text", text, "annotations", List.of(), "logprobs", List.of());
    }

    private static ObjectNode message(ResolvedReply answer, String status, List<ObjectNode> content) {
        return object("id", id(answer, "msg_", 0), "type", "message", "status", status)
                .setAll(object("role", "assistant", "content", content));
    }

    private static ObjectNode call(ResolvedReply answer, int index, String status, String arguments) {
        FakeCall call = answer.reply().calls.get(index);
        ObjectNode item = object("id", callItemId(answer, index), "status", status)
                .put("type", call.custom() ? "custom_tool_call" : "function_call")
                .put("call_id", answer.callId("call_", index))
                .put("name", call.name())
                .put(argumentsField(call), arguments);
        return call.namespace() == null ? item : item.put("namespace", call.namespace());
    }

    private static String argumentsField(FakeCall call) {
        return call.custom() ? "input" : "arguments";
    }

    private static String callItemId(ResolvedReply answer, int index) {
        return id(answer, answer.reply().calls.get(index).custom() ? "ctc_" : "fc_", index);
    }

    private static String id(ResolvedReply answer, String prefix, int index) {
        String id = prefix + answer.serial() + "x" + index;
        return answer.request().json().path("store").booleanValue(true) ? Signatures.wrap(STORE, id) : id;
    }

    private static ObjectNode response(ResolvedReply answer, String status, List<ObjectNode> output) {
        return object("id", id(answer, "resp_", 0), "object", "response", "created_at", ResolvedReply.CREATED)
                .setAll(object("status", status, "error", null, "incomplete_details", null, "model", answer.model()))
                .setAll(object("output", output, "parallel_tool_calls", true, "tool_choice", "auto"))
                .setAll(object("tools", List.of(), "usage", null));
    }

    private static ObjectNode withUsage(ResolvedReply answer, ObjectNode parent) {
        return answer.withOpenAiUsage(parent, "input_tokens", "output_tokens");
    }

    private static String status(ResolvedReply answer) {
        return incompleteReason(answer) == null ? "completed" : "incomplete";
    }

    private static @Nullable String incompleteReason(ResolvedReply answer) {
        return switch (answer.stop()) {
            case END, TOOL_USE -> null;
            case LENGTH -> "max_output_tokens";
            case FILTERED -> "content_filter";
        };
    }
}
