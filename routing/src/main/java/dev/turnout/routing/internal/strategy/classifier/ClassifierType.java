package dev.turnout.routing.internal.strategy.classifier;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.strategy.capability.CapabilityMode;
import dev.turnout.routing.internal.strategy.custom.CustomMode;
import dev.turnout.routing.internal.strategy.escalation.EscalationRouter;
import dev.turnout.routing.internal.strategy.subagents.Subagents;
import java.util.List;
import java.util.Locale;

/** {@code type = "llm_classifier"}. */
public final class ClassifierType implements RouteType {
    /** What files from before {@code mode} existed carry beside an {@code escalation} table. */
    private static final List<String> CAPABILITY_LEFTOVERS = List.of(
            "base_threshold", "threshold_step", "recent_turn_window", "message_hash_fallback", "session_affinity");

    private enum Mode {
        CAPABILITY,
        ESCALATION,
        CUSTOM
    }

    @Override
    public String name() {
        return "llm_classifier";
    }

    @Override
    public String backend(Settings settings) {
        return mode(settings).name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Router create(Settings settings) {
        Router router = switch (mode(settings)) {
            case CAPABILITY -> CapabilityMode.read(settings);
            case CUSTOM -> CustomMode.read(settings);
            case ESCALATION -> escalation(settings);
        };
        return Subagents.around(router, settings);
    }

    private static Mode mode(Settings settings) {
        Mode implied = settings.keys().contains("escalation") ? Mode.ESCALATION : Mode.CAPABILITY;
        return settings.get("mode")
                .optional()
                .map(mode -> mode.oneOf(Mode.class))
                .orElse(implied);
    }

    private static Router escalation(Settings settings) {
        settings.get("classify_trigger").optional().ifPresent(trigger -> trigger.oneOf("every_request"));
        if (!settings.get("mode").present()) {
            CAPABILITY_LEFTOVERS.stream()
                    .filter(key -> settings.get(key).present())
                    .forEach(key -> settings.warn(key, "has no effect on an escalation route"));
        }
        return EscalationRouter.read(settings);
    }
}
