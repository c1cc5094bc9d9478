package dev.turnout.engine.internal.plan;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.wire.internal.error.ProviderError;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A provider's refusal because its plan is spent. The gauge and its reset come from the headers alone. */
public final class PlanRefusal {
    /** The code of a 402 for a spent window, ours or a provider's. */
    public static final String CODE = "usage_window_and_credits_exhausted";

    private PlanRefusal() {}

    /** The error with an explanation if a plan is behind it, and otherwise as it is. */
    public static ProviderError explain(
            ProviderError error, Map<String, String> headers, ModelTarget target, Instant now) {
        Optional<UsageWindow> window = UsageWindow.ofHeaders(headers, now);
        if (!error.code().equals(CODE) && (error.status() != 402 || window.isEmpty())) {
            return error;
        }
        String gauge = window.flatMap(UsageWindow::blocking)
                .map(full -> ": its gauge \"" + full.label() + "\" is full"
                        + (full.resetsAt() == null ? "" : " and " + Gauge.resets(full.resetsAt(), now)))
                .orElse("");
        String paused = window.map(UsageWindow::pausedReason)
                .map(reason -> " The plan is paused (" + reason + ").")
                .orElse("");
        String message = "The plan at provider %s does not cover %s now%s.%s No other model was tried. %s %s said: %s"
                .formatted(
                        target.provider(),
                        target.model(),
                        gauge,
                        paused,
                        window.map(found -> remedy(found, target)).orElse("Add credits there, or wait."),
                        target.provider(),
                        error.message());
        return new ProviderError(ProviderError.Kind.PLAN_LIMIT, error.status(), CODE, message);
    }

    /** The time until the plan's full gauges have reset, if the headers say. */
    public static Optional<Duration> untilReset(Map<String, String> headers, Instant now) {
        return UsageWindow.ofHeaders(headers, now)
                .flatMap(UsageWindow::blocking)
                .map(Gauge::resetsAt)
                .map(reset -> Duration.between(now, reset))
                .filter(Duration::isPositive);
    }

    private static String remedy(UsageWindow window, ModelTarget target) {
        if (window.keepGoing()) {
            return "To go on, add credits there.";
        }
        boolean hasCredit = window.creditUsd() != null && window.creditUsd().signum() > 0;
        return (hasCredit ? "To go on with your credits there, run" : "To go on, add credits there and run")
                + " `turnout usage --provider " + target.provider() + " --keep-going on`.";
    }
}
