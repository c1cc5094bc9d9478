package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tokens as Switchyard counts them.
 *
 * @param prompt both cache kinds included
 * @param completion reasoning included
 */
public record TokenCounts(long prompt, long cached, long cacheCreation, long completion, long reasoning) {
    public static final TokenCounts NONE = new TokenCounts(0, 0, 0, 0, 0);

    /** None when the provider reported no usage. */
    public static TokenCounts of(Receipt.Attempt attempt) {
        Usage usage = attempt.usage();
        return usage == null
                ? NONE
                : new TokenCounts(
                        usage.prompt(),
                        usage.cacheRead(),
                        usage.cacheWrite() + usage.cacheWrite1h(),
                        usage.output(),
                        usage.reasoning());
    }

    public long total() {
        return prompt + completion;
    }

    public TokenCounts plus(TokenCounts other) {
        return new TokenCounts(
                prompt + other.prompt,
                cached + other.cached,
                cacheCreation + other.cacheCreation,
                completion + other.completion,
                reasoning + other.reasoning);
    }

    /** Adds the four counts that every report on a model has. */
    public ObjectNode putInto(ObjectNode json) {
        return json.put("prompt_tokens", prompt)
                .put("cached_tokens", cached)
                .put("cache_creation_tokens", cacheCreation)
                .put("completion_tokens", completion);
    }

    /** The kinds that were used, each token counted once. */
    public Map<String, Long> byKind() {
        Map<String, Long> kinds = new TreeMap<>(Map.of(
                "input", prompt - cached - cacheCreation,
                "cached", cached,
                "cache_creation", cacheCreation,
                "output", completion));
        kinds.values().removeIf(count -> count == 0);
        return kinds;
    }
}
