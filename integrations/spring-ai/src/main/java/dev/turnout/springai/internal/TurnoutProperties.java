package dev.turnout.springai.internal;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Strategy;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code turnout}.
 *
 * @param route the keys of a {@code [routes.NAME]} table
 */
@ConfigurationProperties(prefix = "turnout", ignoreUnknownFields = false)
record TurnoutProperties(
        @DefaultValue Map<String, Target> targets,
        @DefaultValue Map<String, Object> route) {
    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");
    private static final Pattern DECIMAL = Pattern.compile("-?\\d*\\.\\d+");

    /**
     * A chat model that the route may name.
     *
     * @param bean default: the bean with the target's name, else the only chat model
     * @param model default: the one in that bean's options
     * @param price the keys of a target's {@code price} table
     */
    record Target(
            @Nullable String bean,
            @Nullable String model,
            @DefaultValue Map<String, Object> price) {}

    Strategy strategy() {
        Map<String, Object> keys = table(route);
        if (!(keys.get("type") instanceof String type)) {
            throw new ConfigException("turnout.route.type is not set; name a strategy such as llm_classifier");
        }
        // Properties have no way to write an empty table.
        if ("escalation".equals(keys.get("mode")) || keys.containsKey("escalation")) {
            keys.compute("escalation", (key, value) -> value == null || value.equals(List.of()) ? Map.of() : value);
        }
        Strategy strategy = Strategy.of(type);
        for (Map.Entry<String, Object> key : keys.entrySet()) {
            strategy = strategy.with(key.getKey(), key.getValue());
        }
        return strategy;
    }

    /** Gives values back the types that a routes file would have had. */
    static Map<String, Object> table(Map<?, ?> properties) {
        Map<String, Object> table = new LinkedHashMap<>();
        properties.forEach((key, value) -> table.put(key.toString(), typed(value)));
        return table;
    }

    private static Object typed(Object value) {
        return switch (value) {
            case Map<?, ?> items
            when isList(items) ->
                IntStream.range(0, items.size())
                        .mapToObj(i -> typed(Objects.requireNonNull(items.get(String.valueOf(i)))))
                        .toList();
            case Map<?, ?> inner -> table(inner);
            case String text -> scalar(text);
            default -> value;
        };
    }

    private static Object scalar(String text) {
        String word = text.strip();
        if (word.isEmpty()) {
            return List.of();
        }
        if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            return Boolean.valueOf(word);
        }
        if (WHOLE.matcher(word).matches()) {
            return Long.valueOf(word);
        }
        return DECIMAL.matcher(word).matches() ? new BigDecimal(word) : word;
    }

    /** Boot binds a list of unknown type as a map from each index. */
    private static boolean isList(Map<?, ?> items) {
        return !items.isEmpty() && IntStream.range(0, items.size()).allMatch(i -> items.containsKey(String.valueOf(i)));
    }
}
