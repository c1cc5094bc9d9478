package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.json.JsonFields;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What the finish reasons of Chat servers mean. OpenAI has five, and its imitators have added their own. */
final class FinishReasons {
    private static final Set<String> STANDARD =
            Set.of("stop", "length", "tool_calls", "content_filter", "function_call");
    private static final Map<StopReason, Set<String>> MEANINGS = Map.of(
            StopReason.END_TURN,
            Set.of("stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use"),
            StopReason.LENGTH,
            Set.of("length", "max_tokens", "model_length", "model_context_window_exceeded"),
            StopReason.REFUSAL,
            Set.of("content_filter", "refusal", "sensitive", "safety", "recitation", "prohibited_content"));
    private static final Set<String> FAILURES = Set.of(
            "error",
            "abort",
            "network_error",
            "insufficient_system_resource",
            "function_call_filter",
            "malformed_function_call");

    private FinishReasons() {}

    /** A choice's reason in lower case, without the detail that Gemini adds after a colon; or "". */
    static String of(ObjectNode choice) {
        String reason = JsonFields.text(choice, "finish_reason").toLowerCase(Locale.ROOT);
        int colon = reason.indexOf(':');
        return colon < 0 ? reason : reason.substring(0, colon);
    }

    static boolean isStandard(String reason) {
        return STANDARD.contains(reason);
    }

    static boolean isFailure(String reason) {
        return FAILURES.contains(reason);
    }

    static @Nullable StopReason meaning(String reason) {
        return MEANINGS.entrySet().stream()
                .filter(entry -> entry.getValue().contains(reason))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    static String spell(StopReason reason) {
        return switch (reason) {
            case END_TURN, STOP_SEQUENCE -> "stop";
            case TOOL_CALLS -> "tool_calls";
            case LENGTH, PAUSED -> "length";
            case REFUSAL -> "content_filter";
        };
    }
}
