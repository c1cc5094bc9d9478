package dev.turnout.testkit;

import static dev.turnout.testkit.Json.list;
import static dev.turnout.testkit.Json.string;
import static dev.turnout.testkit.Json.type;

import dev.turnout.testkit.ReceivedRequest.ToolResult;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What a request says, apart from how its API says it. */
final class RequestContent {
    final List<String> instructions = new ArrayList<>();
    final List<String> texts = new ArrayList<>();
    final List<String> userTexts = new ArrayList<>();
    final List<String> reasoning = new ArrayList<>();
    final List<String> toolNames = new ArrayList<>();
    final List<FakeCall> calls = new ArrayList<>();
    final List<ToolResult> results = new ArrayList<>();

    RequestContent(Api api, JsonNode body) {
        tools("", body.path("tools"));
        switch (api) {
            case CHAT -> list(body.path("messages")).forEach(this::chatMessage);
            case RESPONSES -> {
                said("system", body.path("instructions"));
                if (body.path("input").isString()) {
                    said("user", body.path("input"));
                }
                list(body.path("input")).forEach(this::item);
            }
            case MESSAGES -> {
                said("system", body.path("system"));
                for (JsonNode message : list(body.path("messages"))) {
                    said(string(message, "role"), message.path("content"));
                    list(message.path("content")).forEach(this::block);
                }
            }
        }
    }

    private void tools(String prefix, JsonNode tools) {
        for (JsonNode tool : list(tools)) {
            String name = string(tool.has(type(tool)) ? tool.path(type(tool)) : tool, "name");
            if (type(tool).equals("namespace")) {
                tools(name + ".", tool.path("tools"));
            } else {
                toolNames.add(prefix + (name.isEmpty() ? type(tool) : name));
            }
        }
    }

    private void chatMessage(JsonNode message) {
        String role = string(message, "role");
        if (role.equals("tool")) {
            result(string(message, "tool_call_id"), message.path("content"), false);
            return;
        }
        said(role, message.path("content"));
        reasoning.addAll(textsOf(message.path("reasoning_content")));
        for (JsonNode call : list(message.path("tool_calls"))) {
            JsonNode function = call.path("function");
            calls.add(FakeCall.of(string(function, "name"), string(function, "arguments"))
                    .withId(string(call, "id")));
        }
    }

    private void item(JsonNode item) {
        switch (type(item)) {
            case "", "message" -> said(string(item, "role"), item.path("content"));
            case "reasoning" -> reasoning.add(String.join("", textsOf(item.path("summary"))));
            case "function_call" -> itemCall(item, FakeCall.of(string(item, "name"), string(item, "arguments")));
            case "custom_tool_call" -> itemCall(item, FakeCall.custom(string(item, "name"), string(item, "input")));
            case "function_call_output", "custom_tool_call_output" ->
                result(string(item, "call_id"), item.path("output"), false);
            case "additional_tools" -> tools("", item.path("tools"));
            default -> {}
        }
    }

    private void itemCall(JsonNode item, FakeCall call) {
        FakeCall identified = call.withId(string(item, "call_id"));
        calls.add(item.hasNonNull("namespace") ? identified.inNamespace(string(item, "namespace")) : identified);
    }

    private void block(JsonNode block) {
        switch (type(block)) {
            case "thinking" -> reasoning.add(string(block, "thinking"));
            case "tool_use" ->
                calls.add(FakeCall.of(string(block, "name"), block.path("input").toString())
                        .withId(string(block, "id")));
            case "tool_result" ->
                result(
                        string(block, "tool_use_id"),
                        block.path("content"),
                        block.path("is_error").booleanValue(false));
            default -> {}
        }
    }

    private void result(String callId, JsonNode content, boolean error) {
        results.add(new ToolResult(callId, String.join("\n", textsOf(content)), error));
    }

    private void said(String role, JsonNode content) {
        List<String> said = textsOf(content);
        (role.equals("system") || role.equals("developer") ? instructions : texts).addAll(said);
        if (role.equals("user")) {
            userTexts.addAll(said);
        }
    }

    private static List<String> textsOf(JsonNode content) {
        List<String> all = content.isString()
                ? List.of(content.stringValue())
                : list(content).stream().map(part -> string(part, "text")).toList();
        return all.stream().filter(text -> !text.isEmpty()).toList();
    }
}
