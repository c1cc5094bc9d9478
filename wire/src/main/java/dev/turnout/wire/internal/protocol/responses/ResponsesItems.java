package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.openai.OpenAiRequestDecoder;
import java.util.Set;

/** How the items of a Responses history are told apart. */
final class ResponsesItems {
    /** The type of Turnout's own marker for the phase of the message after it. No provider is sent one. */
    static final String PHASE = "turnout_phase";

    /** What the client supplies, besides messages and outputs. */
    private static final Set<String> FROM_CLIENT = Set.of(
            "agent_message",
            "additional_tools",
            "item_reference",
            "compaction",
            "compaction_summary",
            "compaction_trigger",
            "mcp_approval_response");

    /** The outputs of tools that the provider runs itself. */
    private static final Set<String> PROVIDER_OUTPUTS = Set.of("program_output", "clock_call_output");

    private ResponsesItems() {}

    /** An item's type, which messages and references may leave out. */
    static String type(Node item) {
        String type = item.type();
        if (!type.isEmpty()) {
            return type;
        }
        return item.has("id") && !item.has("role") ? "item_reference" : "message";
    }

    /** Whether an item is part of a model's answer. */
    static boolean fromModel(Node item) {
        String type = type(item);
        if (item.has("role")) {
            return item.text("role").equals("assistant");
        }
        if (type.equals("tool_search_output")) {
            return !OpenAiRequestDecoder.runsOnClient(item);
        }
        return PROVIDER_OUTPUTS.contains(type) || !(type.endsWith("_output") || FROM_CLIENT.contains(type));
    }

    /**
     * Whether a part of a Codex agent message only claims to be encrypted. Codex copies the sending model's argument
     * there, which is a Fernet token from OpenAI's models and plain text from all others.
     */
    static boolean isPlainPayload(Node part) {
        return part.type().equals("encrypted_content")
                && !part.text("encrypted_content").startsWith("gAAAA");
    }

    /** The input as an array, which a lone string is turned into. */
    static Node input(Node body) {
        Node input = body.get("input");
        if (!input.isArray()) {
            Node items = Node.array();
            if (input.isString()) {
                items.add(Node.object().put("role", "user").put("content", input));
            }
            body.put("input", items);
        }
        return body.get("input");
    }

    static boolean refersToStoredPrompt(Node body) {
        return body.has("previous_response_id") || body.has("conversation") || body.has("prompt");
    }

    /** An item's reasoning itself if it is shown, or else its summary. */
    static String reasoningOf(Node item) {
        String content = item.get("content").joinTexts("\n\n");
        return content.isEmpty() ? item.get("summary").joinTexts("\n\n") : content;
    }
}
