package dev.turnout.testkit;

import static dev.turnout.testkit.Json.list;
import static dev.turnout.testkit.Json.string;
import static dev.turnout.testkit.Json.type;
import static dev.turnout.testkit.OpenAiRules.oneOf;
import static dev.turnout.testkit.OpenAiRules.required;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What OpenAI's Responses refuses. */
final class ResponsesRules {
    private static final Map<String, String> ID_PREFIXES =
            Map.of("message", "msg", "reasoning", "rs", "function_call", "fc", "custom_tool_call", "ctc");
    private static final List<String> INPUT_PARTS = List.of("input_text", "input_image", "input_file", "input_audio");
    private static final int MAX_ID = 64;
    private static final int MIN_OUTPUT_TOKENS = 16;

    private final ReceivedRequest request;
    private final Set<String> itemIds = new HashSet<>();
    private final Set<String> called = new HashSet<>();
    private final Set<String> unanswered = new LinkedHashSet<>();
    /** Whether part of the history is stored and not in the request, so that a call may be out of sight. */
    private boolean refersBack;

    private ResponsesRules(ReceivedRequest request) {
        this.request = request;
    }

    static void check(ReceivedRequest request) {
        OpenAiRules.envelope(request);
        JsonNode body = request.json();
        if (body.path("max_output_tokens").longValue(MIN_OUTPUT_TOKENS) < MIN_OUTPUT_TOKENS) {
            String why = "integer below minimum value. Expected a value >= " + MIN_OUTPUT_TOKENS + ".";
            throw OpenAiRules.invalid("max_output_tokens", why, "integer_below_min_value");
        }
        OpenAiRules.effort(body.at("/reasoning/effort"), "reasoning.effort");
        if (type(body.at("/text/format")).equals("json_schema")) {
            OpenAiRules.name(body.at("/text/format"), "text.format.");
            OpenAiRules.strictSchema(body.at("/text/format"), "schema");
        }
        RuleViolation.unless(
                !body.at("/stream_options").has("include_usage"), "Unknown parameter: 'stream_options.include_usage'.");
        tools(list(body.path("tools")), "tools");
        if (type(body.path("tool_choice")).equals("function")) {
            OpenAiRules.name(body.path("tool_choice"), "tool_choice.");
        }
        new ResponsesRules(request).input(body);
    }

    private static void tools(List<JsonNode> tools, String place) {
        for (int i = 0; i < tools.size(); i++) {
            JsonNode tool = tools.get(i);
            String prefix = place + "[" + i + "].";
            required(tool, "type", prefix);
            if (Set.of("function", "custom", "namespace").contains(type(tool))) {
                OpenAiRules.name(tool, prefix);
            }
            OpenAiRules.strictSchema(tool, "parameters");
            tools(list(tool.path("tools")), prefix + "tools");
        }
    }

    private void input(JsonNode body) {
        String previous = string(body, "previous_response_id");
        if (!previous.isEmpty() && !isStored(previous)) {
            String message = "Previous response with id '" + previous + "' not found.";
            throw new RuleViolation(400, message, "previous_response_not_found");
        }
        refersBack = !previous.isEmpty() || body.hasNonNull("conversation");
        if (!refersBack && !body.has("prompt")) {
            required(body, "input", "");
        }
        List<JsonNode> items = list(body.path("input"));
        for (int i = 0; i < items.size(); i++) {
            item(items.get(i), "input[" + i + "].");
        }
        unanswered.forEach(id -> RuleViolation.unless(false, "No tool output found for function call " + id + "."));
    }

    private void item(JsonNode item, String prefix) {
        String type = item.has("type") ? type(item) : "message";
        if (Fields.lists("item." + type)) {
            OpenAiRules.onlyKnown(item, prefix, "item." + type);
        }
        id(item, type, prefix);
        switch (type) {
            case "message" -> message(item, prefix);
            case "reasoning" -> reasoning(item, prefix);
            case "compaction" -> decrypt(item);
            case "item_reference" -> {
                find(item);
                refersBack = true;
            }
            case "function_call" -> call(item, "arguments", prefix);
            case "custom_tool_call" -> call(item, "input", prefix);
            case "function_call_output", "custom_tool_call_output" -> output(item, prefix);
            default -> {}
        }
    }

    private void id(JsonNode item, String type, String prefix) {
        if (!item.hasNonNull("id")) {
            return;
        }
        String id = string(item, "id");
        String expected = ID_PREFIXES.getOrDefault(type, "");
        OpenAiRules.identifier(item, "id", MAX_ID, prefix);
        if (!id.startsWith(expected)) {
            String why = "'" + id + "'. Expected an ID that begins with '" + expected + "'.";
            throw OpenAiRules.invalid(prefix + "id", why, "invalid_value");
        }
        RuleViolation.unless(
                itemIds.add(id),
                "Duplicate item found with id " + id + ". Remove duplicate items from your input and try again.");
    }

    private static void message(JsonNode item, String prefix) {
        String role = string(item, "role");
        oneOf(role, List.of("assistant", "system", "developer", "user"), prefix + "role");
        required(item, "content", prefix);
        List<String> supported = role.equals("assistant") ? List.of("output_text", "refusal") : INPUT_PARTS;
        list(item.path("content")).forEach(part -> oneOf(type(part), supported, prefix + "content[].type"));
    }

    private void reasoning(JsonNode item, String prefix) {
        required(item, "summary", prefix);
        OpenAiRules.size(item.path("content"), 0, 0, prefix + "content");
        if (item.hasNonNull("encrypted_content")) {
            decrypt(item);
        } else if (item.hasNonNull("id")) {
            find(item);
        }
    }

    private void decrypt(JsonNode item) {
        if (!Signatures.isWrapped(request.model(), string(item, "encrypted_content"))) {
            String message = "The encrypted content for item " + string(item, "id") + " could not be verified.";
            throw new RuleViolation(400, message, "invalid_encrypted_content");
        }
    }

    private void find(JsonNode item) {
        if (!isStored(string(item, "id"))) {
            String hint = request.json().path("store").booleanValue(true)
                    ? ""
                    : " Items are not persisted when `store` is set to false. Try again with `store` set to true, or"
                            + " remove this item from your input.";
            throw new RuleViolation(404, "Item with id '" + string(item, "id") + "' not found." + hint, null);
        }
    }

    private void call(JsonNode item, String argumentsField, String prefix) {
        OpenAiRules.identifier(item, "call_id", MAX_ID, prefix);
        OpenAiRules.name(item, prefix);
        OpenAiRules.requiredString(item, argumentsField, prefix);
        called.add(string(item, "call_id"));
        unanswered.add(string(item, "call_id"));
    }

    private void output(JsonNode item, String prefix) {
        OpenAiRules.identifier(item, "call_id", MAX_ID, prefix);
        required(item, "output", prefix);
        list(item.path("output")).forEach(part -> oneOf(type(part), INPUT_PARTS, prefix + "output[].type"));
        String id = string(item, "call_id");
        unanswered.remove(id);
        RuleViolation.unless(
                refersBack || called.contains(id),
                "No tool call found for function call output with call_id " + id + ".");
    }

    private static boolean isStored(String id) {
        return Signatures.isWrapped(ResponsesReplies.STORE, id);
    }
}
