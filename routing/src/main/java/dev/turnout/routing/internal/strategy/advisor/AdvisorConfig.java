package dev.turnout.routing.internal.strategy.advisor;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.judge.Prompts;

/** The keys of an advisor route. */
record AdvisorConfig(
        Target executor, Advisor advisor, ReviewGate gate, int maxReviews, boolean failOpen, String redoPrefix) {
    static AdvisorConfig read(Settings route) {
        return new AdvisorConfig(
                route.get("executor_target").target(),
                Advisor.read(route),
                ReviewGate.read(route),
                route.get("max_reviews").integerOr(1, 1),
                route.get("fail_open").flagOr(true),
                route.get("redo_feedback_prefix")
                        .optional()
                        .map(Settings.Value::string)
                        .orElseGet(() -> Prompts.load(AdvisorConfig.class, "redo.md") + "\n\n"));
    }
}
