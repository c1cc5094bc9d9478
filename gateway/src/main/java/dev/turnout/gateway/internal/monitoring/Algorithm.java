package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.internal.turn.Route;
import java.util.Map;

/** Switchyard's names for the strategies. */
public final class Algorithm {
    public static final String STAGE_ROUTER = "stage_router";
    public static final String ADVISOR_GATE = "advisor_gate";

    private static final Map<String, String> BY_BACKEND = Map.of(
            "capability", "llm_task_classifier",
            "escalation", "llm_task_classifier",
            "custom", "llm_task_classifier",
            "advisor", ADVISOR_GATE,
            "auto", STAGE_ROUTER);

    private Algorithm() {}

    public static String of(Route route) {
        return BY_BACKEND.getOrDefault(route.backend(), route.backend());
    }
}
