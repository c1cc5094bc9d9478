package dev.turnout.routing;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One step of a routing decision, as the receipt shows it.
 *
 * @param selectedModel the name of the target that this step points to
 * @param reasoning why, for a person; at most a judge's short reason may come from the conversation
 * @param source which rule decided, from a small fixed set, for statistics
 * @param scores the numbers behind it
 */
public record Decision(
        String selectedModel,
        String reasoning,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String source,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> scores) {
    public Decision(
            String selectedModel, String reasoning, @Nullable String source, @Nullable Map<String, Double> scores) {
        this.selectedModel = selectedModel;
        this.reasoning = reasoning;
        this.source = source;
        this.scores = scores == null ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(scores));
    }

    public static Decision of(Target target, String reasoning) {
        return new Decision(target.name(), reasoning, null, Map.of());
    }

    /** This decision, attributed to a rule. */
    public Decision from(String rule) {
        return new Decision(selectedModel, reasoning, rule, scores);
    }

    /** This decision, with the numbers behind it. */
    public Decision scored(Map<String, Double> numbers) {
        return new Decision(selectedModel, reasoning, source, numbers);
    }
}
