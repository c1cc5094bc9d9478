package dev.turnout.routing.internal.strategy.advisor;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.turnout.routing.Settings;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which of the executor's turns are reviewed.
 *
 * @param pattern null to review turns that call no tool. It runs on a model's text, so it must not backtrack
 */
record ReviewGate(@Nullable Pattern pattern, int minToolResults, int stallTurns) {
    static final String STALL = "stall";

    static ReviewGate read(Settings route) {
        Settings.Value trigger = route.get("gate_trigger");
        Settings.Value pattern = route.get("gate_trigger_pattern");
        boolean byPattern =
                trigger.present() && trigger.oneOf("no_tool_call", "pattern").equals("pattern");
        if (pattern.present() && !byPattern) {
            throw pattern.error("needs gate_trigger = \"pattern\"");
        }
        try {
            return new ReviewGate(
                    byPattern ? Pattern.compile(pattern.text()) : null,
                    route.get("gate_min_tool_results").integerOr(0, 0),
                    route.get("gate_stall_turns").integerOr(0, 0));
        } catch (PatternSyntaxException e) {
            throw pattern.error("is not a regular expression in RE2 syntax: " + e.getDescription());
        }
    }

    /** Whether any reply to this history could set off the trigger. */
    boolean armed(List<Message> history) {
        return pattern != null
                || history.stream()
                                .mapToInt(message ->
                                        message.parts(Part.ToolResult.class).size())
                                .sum()
                        >= minToolResults;
    }

    boolean stalled(List<Message> history) {
        return stallTurns > 0
                && history.stream()
                                .filter(message -> message.role() == Role.ASSISTANT)
                                .count()
                        >= stallTurns;
    }

    /** The name of the trigger that this reply sets off. */
    Optional<String> trigger(List<Message> history, Reply reply) {
        if (pattern != null) {
            return pattern.matcher(reply.text()).find() ? Optional.of("pattern") : Optional.empty();
        }
        return armed(history) && reply.message().parts(Part.ToolCall.class).isEmpty()
                ? Optional.of("no_tool_call")
                : Optional.empty();
    }
}
