package dev.turnout.testkit;

import static dev.turnout.testkit.Json.list;
import static dev.turnout.testkit.Json.string;
import static dev.turnout.testkit.Json.type;
import static dev.turnout.testkit.RuleViolation.unless;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What Anthropic's Messages refuses in a conversation. Neighbouring messages of one role count as one turn. */
final class MessageListRules {
    private static final Pattern CALL_ID = Pattern.compile("^[a-zA-Z0-9_-]+$");
    /** Block types of OpenAI's, which a careless translation lets through. */
    private static final Pattern FOREIGN_BLOCK =
            Pattern.compile("|(input|output)_\\w+|image_url|file|refusal|reasoning");

    private final ReceivedRequest request;
    private final List<JsonNode> messages;
    private final Set<String> callIds = new HashSet<>();
    private final Set<String> unanswered = new LinkedHashSet<>();

    MessageListRules(ReceivedRequest request) {
        this.request = request;
        this.messages = list(request.json().path("messages"));
    }

    void check() {
        unless(!messages.isEmpty(), "messages: at least one message is required");
        list(request.json().path("system")).forEach(block -> block(block, "system", "system"));
        for (int i = 0; i < messages.size(); i++) {
            message(i);
        }
        allAnswered(messages.size() - 1);
        if (type(request.json().path("thinking")).equals("enabled")) {
            toolLoopOpensWithThinking();
        }
    }

    private void message(int index) {
        JsonNode message = messages.get(index);
        String role = role(index);
        String place = "messages." + index;
        MessagesRules.onlyKnown(message, place + ".", "message");
        placement(index, place);
        boolean prefill = role.equals("assistant") && index == messages.size() - 1;
        JsonNode content = message.path("content");
        boolean empty = content.isString() ? content.stringValue().isEmpty() : content.isEmpty();
        unless(
                !empty || prefill || message.has("output_config"),
                place + ": all messages must have non-empty content except for the optional final assistant message");
        boolean turnBegins = !role.equals(role(index - 1));
        if (turnBegins && !role.equals("user")) {
            allAnswered(index - 1);
        }
        List<JsonNode> blocks =
                content.isString() && !empty ? List.of(Json.object("type", "text", "text", content)) : list(content);
        for (int i = 0; i < blocks.size(); i++) {
            if (role.equals("user") && !type(blocks.get(i)).equals("tool_result")) {
                allAnswered(index - 1);
            }
            block(blocks.get(i), role, place + ".content." + i);
        }
    }

    private void placement(int index, String place) {
        String role = role(index);
        unless(
                Set.of("user", "assistant", "system").contains(role),
                "messages: Unexpected role \"" + role + "\". Allowed roles are \"user\" or \"assistant\"");
        if (role.equals("system") && !messages.get(index).has("output_config")) {
            unless(
                    Set.of("user", "system").contains(role(index - 1)),
                    place + ": role 'system' must follow a 'user' message. Use the top-level `system` parameter.");
            unless(
                    !role(index + 1).equals("user"),
                    place + ": role 'system' must precede an 'assistant' message or end the array");
        }
    }

    private void block(JsonNode block, String role, String place) {
        String type = type(block);
        unless(
                !FOREIGN_BLOCK.matcher(type).matches(),
                place + ": Input tag '" + type + "' found using 'type' does not match any of the expected tags");
        if (Fields.lists("block." + type)) {
            MessagesRules.onlyKnown(block, place + "." + type + ".", "block." + type);
        }
        switch (type) {
            case "text" -> {
                unless(!string(block, "text").isEmpty(), place + ": text content blocks must be non-empty");
                unless(
                        !string(block, "text").isBlank(),
                        place + ": text content blocks must contain non-whitespace text");
            }
            case "thinking" ->
                unless(
                        string(block, "signature").equals(Signatures.of(request.model(), string(block, "thinking"))),
                        place + ": Invalid `signature` in `thinking` block");
            // This provider never redacts, so it cannot have issued the block.
            case "redacted_thinking" -> unless(false, place + ": Invalid `data` in `redacted_thinking` block");
            case "tool_use" -> toolUse(block, role, place);
            case "tool_result" -> toolResult(block, role, place);
            default -> {}
        }
    }

    private void toolUse(JsonNode block, String role, String place) {
        String id = string(block, "id");
        unless(role.equals("assistant"), place + ": `tool_use` blocks can only be in `assistant` messages");
        unless(CALL_ID.matcher(id).matches(), place + ".tool_use.id: String should match pattern '" + CALL_ID + "'");
        unless(block.path("input").isObject(), place + ".tool_use.input: Input should be a valid dictionary");
        unless(callIds.add(id), place + ": `tool_use` ids must be unique");
        unanswered.add(id);
    }

    private void toolResult(JsonNode block, String role, String place) {
        String id = string(block, "tool_use_id");
        unless(role.equals("user"), place + ": `tool_result` blocks can only be in `user` messages");
        unless(
                unanswered.remove(id),
                place + ": unexpected `tool_use_id` found in `tool_result` blocks: " + id + ". Each `tool_result` block"
                        + " must have a corresponding `tool_use` block in the previous message.");
        list(block.path("content")).forEach(inner -> block(inner, "tool", place + ".tool_result.content"));
    }

    private void allAnswered(int index) {
        unless(
                unanswered.isEmpty(),
                "messages." + index + ": `tool_use` ids were found without `tool_result` blocks immediately after: "
                        + String.join(", ", unanswered) + ". Each `tool_use` block must have a corresponding"
                        + " `tool_result` block in the next message.");
    }

    /** A tool loop is one assistant turn, and under a thinking budget that turn must open with thinking. */
    private void toolLoopOpensWithThinking() {
        int opening = -1;
        for (int i = messages.size() - 1; i >= 0; i--) {
            if (role(i).equals("assistant")) {
                opening = i;
            } else if (role(i).equals("user") && !firstBlockType(i).equals("tool_result")) {
                break;
            }
        }
        unless(
                opening < 0 || firstBlockType(opening).endsWith("thinking"),
                "messages." + opening + ".content.0.type: Expected `thinking` or `redacted_thinking`. When `thinking`"
                        + " is enabled, a final `assistant` message must start with a thinking block.");
    }

    private String firstBlockType(int index) {
        return type(messages.get(index).path("content").path(0));
    }

    private String role(int index) {
        return index < 0 || index >= messages.size() ? "" : string(messages.get(index), "role");
    }
}
