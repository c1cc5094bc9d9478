package dev.turnout.routing;

import dev.turnout.routing.internal.dotted.DottedKeys;
import java.util.Map;

/**
 * A route made in code: the keys of a {@code [routes.NAME]} table, other than its id. Immutable. The keys are checked
 * when the route is built.
 *
 * <pre>{@code
 * Strategy.escalation("weak", "strong", "judge").with("escalation.confirmations", 3)
 * }</pre>
 */
public final class Strategy {
    private final Map<String, Object> settings;

    private Strategy(Map<String, Object> settings) {
        this.settings = settings;
    }

    /** Any route type, such as {@code random} or a {@link RouteType} of your own. */
    public static Strategy of(String type) {
        return new Strategy(Map.of("type", type));
    }

    /** Serves the weak target until the judge finds it in trouble twice in a row. */
    public static Strategy escalation(String weak, String strong, String judge) {
        return of("llm_classifier")
                .with("mode", "escalation")
                .with("weak_target", weak)
                .with("strong_target", strong)
                .with("classifier_target", judge)
                .with("escalation", Map.of());
    }

    /**
     * This strategy with one more key.
     *
     * @param key dots lead into tables
     * @param value a string, boolean or number, or a list or map of them
     */
    public Strategy with(String key, Object value) {
        return new Strategy(DottedKeys.put(settings, key, value));
    }

    /** The keys, with a map for each table. */
    public Map<String, Object> settings() {
        return settings;
    }

    @Override
    public String toString() {
        return settings.toString();
    }
}
