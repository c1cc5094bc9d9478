package dev.turnout.gateway.internal.monitoring;

import dev.turnout.wire.internal.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** What the strategies did. */
final class RoutingTotals {
    private final Map<String, Long> fallbacks = new TreeMap<>(Map.of("context_window", 0L, "unavailable", 0L));
    private final Map<String, Map<String, Long>> staged = new TreeMap<>();
    private final Map<String, Double> scoreSums = new HashMap<>();
    private final Map<String, Map<String, Long>> reviews = new TreeMap<>();
    private final Map<String, Long> consultFailures = new TreeMap<>();
    private TokenCounts discardedTokens = TokenCounts.NONE;
    private long discardedTurns;
    private long scored;

    void add(RoutingEvent step) {
        switch (step) {
            case RoutingEvent.FellBack(String reason) -> fallbacks.merge(reason, 1L, Long::sum);
            case RoutingEvent.Staged(String source, String model, Map<String, Double> scores) -> {
                count(staged, source, model);
                scored++;
                scores.forEach((name, score) -> scoreSums.merge(name, score, Double::sum));
            }
            case RoutingEvent.Reviewed(String verdict, String trigger) -> count(reviews, verdict, trigger);
            case RoutingEvent.AdvisorFailed(String reason) -> consultFailures.merge(reason, 1L, Long::sum);
            case RoutingEvent.SentBack(TokenCounts tokens) -> {
                discardedTurns++;
                discardedTokens = discardedTokens.plus(tokens);
            }
            case RoutingEvent.JudgeFailed onlyInMetrics -> {}
        }
    }

    ObjectNode fallbacks() {
        return toJson(fallbacks);
    }

    /** A section for each algorithm that is configured or has been at work. */
    ObjectNode algorithms(Set<String> configured) {
        ObjectNode json = Json.object();
        if (configured.contains(Algorithm.STAGE_ROUTER) || scored > 0) {
            json.set(Algorithm.STAGE_ROUTER, stageRouter());
        }
        if (configured.contains(Algorithm.ADVISOR_GATE) || !reviews.isEmpty() || !consultFailures.isEmpty()) {
            ObjectNode advisor = json.putObject(Algorithm.ADVISOR_GATE);
            advisor.set("reviews", toJson(reviews, "by_trigger"));
            advisor.set("consult_failures", toJson(consultFailures));
            advisor.putObject("discarded").put("turns", discardedTurns).set("tokens", toJson(discardedTokens.byKind()));
        }
        return json;
    }

    private ObjectNode stageRouter() {
        ObjectNode json = Json.object();
        json.set("routing_decisions", toJson(staged, "targets"));
        ObjectNode scoring = json.putObject("scoring");
        ObjectNode dimensions = Json.object();
        for (String name : RoutingEvent.SCORES) {
            (name.equals("probability") || name.equals("confidence") ? scoring : dimensions)
                    .putObject(name)
                    .put("count", scored)
                    .put("mean", Rounding.rate(scoreSums.getOrDefault(name, 0.0), scored));
        }
        scoring.set("dimensions", dimensions);
        return json;
    }

    private static void count(Map<String, Map<String, Long>> groups, String group, String member) {
        groups.computeIfAbsent(group, unused -> new TreeMap<>()).merge(member, 1L, Long::sum);
    }

    private static ObjectNode toJson(Map<String, Map<String, Long>> groups, String members) {
        ObjectNode json = Json.object();
        groups.forEach((group, counts) -> json.putObject(group)
                .put(
                        "total",
                        counts.values().stream().mapToLong(Long::longValue).sum())
                .set(members, toJson(counts)));
        return json;
    }

    private static ObjectNode toJson(Map<String, Long> counts) {
        ObjectNode json = Json.object();
        counts.forEach(json::put);
        return json;
    }
}
