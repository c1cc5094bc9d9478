package dev.turnout.testkit;

import static dev.turnout.testkit.Json.list;
import static dev.turnout.testkit.Json.string;
import static dev.turnout.testkit.Json.type;
import static dev.turnout.testkit.OpenAiRules.oneOf;
import static dev.turnout.testkit.OpenAiRules.required;
import static dev.turnout.testkit.OpenAiRules.size;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What OpenAI's Chat Completions refuses. */
final class ChatRules {
    private static final List<String> ROLES = List.of("system", "developer", "user", "assistant", "tool");
    private static final List<String> TOOL_TYPES = List.of("function", "custom");

    private ChatRules() {}

    static void check(ReceivedRequest request) {
        OpenAiRules.envelope(request);
        JsonNode body = request.json();
        required(body, "messages", "");
        size(body.path("messages"), 1, Integer.MAX_VALUE, "messages");
        size(body.path("stop"), 0, 4, "stop");
        OpenAiRules.effort(body.path("reasoning_effort"), "reasoning_effort");
        OpenAiRules.strictSchema(body.at("/response_format/json_schema"), "schema");
        RuleViolation.unless(
                request.streamed() || !body.hasNonNull("stream_options"),
                "The 'stream_options' parameter is only allowed when 'stream' is enabled.");
        RuleViolation.unless(
                !body.hasNonNull("max_tokens") || !body.hasNonNull("max_completion_tokens"),
                "Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.");
        tools(request);
        messages(list(body.path("messages")));
    }

    private static void tools(ReceivedRequest request) {
        JsonNode body = request.json();
        size(body.path("tools"), 1, 128, "tools");
        List<JsonNode> tools = list(body.path("tools"));
        for (int i = 0; i < tools.size(); i++) {
            JsonNode function = named(tools.get(i), "tools[" + i + "].");
            OpenAiRules.strictSchema(function, "parameters");
        }
        for (String field : List.of("tool_choice", "parallel_tool_calls")) {
            RuleViolation.unless(
                    !tools.isEmpty() || !body.hasNonNull(field),
                    "Invalid value for '" + field + "': '" + field + "' is only allowed when 'tools' are specified.");
        }
        JsonNode choice = body.path("tool_choice");
        if (choice.isString()) {
            oneOf(choice.stringValue(), List.of("none", "auto", "required"), "tool_choice");
        } else if (type(choice).equals("function")) {
            String name = string(named(choice, "tool_choice."), "name");
            RuleViolation.unless(
                    request.toolNames().contains(name),
                    "Invalid value for 'tool_choice': no function named '" + name + "' was specified in 'tools'.");
        }
    }

    /** Checks a tool or a call, and returns the object under its type's name. */
    private static JsonNode named(JsonNode tool, String prefix) {
        oneOf(type(tool), TOOL_TYPES, prefix + "type");
        required(tool, type(tool), prefix);
        OpenAiRules.name(tool.path(type(tool)), prefix + type(tool) + ".");
        return tool.path(type(tool));
    }

    private static void messages(List<JsonNode> messages) {
        Set<String> unanswered = new LinkedHashSet<>();
        for (int i = 0; i < messages.size(); i++) {
            JsonNode message = messages.get(i);
            String prefix = "messages[" + i + "].";
            oneOf(string(message, "role"), ROLES, prefix + "role");
            content(message, prefix);
            if (string(message, "role").equals("tool")) {
                RuleViolation.unless(
                        unanswered.remove(string(message, "tool_call_id")),
                        "Invalid parameter: messages with role 'tool' must be a response to a preceeding message"
                                + " with 'tool_calls'.");
            } else {
                allAnswered(unanswered);
                calls(message.path("tool_calls"), prefix + "tool_calls", unanswered);
            }
        }
        allAnswered(unanswered);
    }

    private static void calls(JsonNode calls, String place, Set<String> unanswered) {
        size(calls, 1, 128, place);
        for (int i = 0; i < calls.size(); i++) {
            JsonNode call = calls.path(i);
            String prefix = place + "[" + i + "].";
            OpenAiRules.identifier(call, "id", 40, prefix);
            JsonNode function = named(call, prefix);
            if (type(call).equals("function")) {
                OpenAiRules.requiredString(function, "arguments", prefix + "function.");
            }
            RuleViolation.unless(
                    unanswered.add(string(call, "id")), "Invalid parameter: Duplicate value for 'tool_call_id'.");
        }
    }

    private static void allAnswered(Set<String> unanswered) {
        RuleViolation.unless(
                unanswered.isEmpty(),
                "An assistant message with 'tool_calls' must be followed by tool messages responding to each"
                        + " 'tool_call_id'. The following tool_call_ids did not have response messages: "
                        + String.join(", ", unanswered));
    }

    private static void content(JsonNode message, String prefix) {
        RuleViolation.unless(
                message.hasNonNull("content") || message.hasNonNull("tool_calls") || message.hasNonNull("refusal"),
                "Invalid value for '" + prefix + "content': expected a string, got null.");
        size(message.path("content"), 1, Integer.MAX_VALUE, prefix + "content");
        List<String> supported = switch (string(message, "role")) {
            case "user" -> List.of("text", "image_url", "input_audio", "file");
            case "assistant" -> List.of("text", "refusal");
            default -> List.of("text");
        };
        list(message.path("content")).forEach(part -> oneOf(type(part), supported, prefix + "content[].type"));
    }
}
