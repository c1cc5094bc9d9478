package dev.turnout.delegation.internal.tools;

import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.List;
import java.util.Optional;

/** A table of {@code config.yaml} that may be absent. */
record OptionalTable(Optional<Settings> table) {
    /**
     * A file written for Hermes Agent holds keys that mean nothing here, so those only warn. A near miss of one of ours
     * is an error, since the setting that was meant would not hold.
     */
    static OptionalTable of(Settings.Value value, String... keys) {
        Optional<Settings> table = value.optional().map(Settings.Value::table);
        List<String> known = List.of(keys);
        table.ifPresent(settings -> settings.keys().stream()
                .filter(key -> !known.contains(key))
                .forEach(key -> {
                    Optional<String> meant = Suggestions.nearest(key, known);
                    if (meant.isPresent()) {
                        throw settings.error(key, "is not a setting; did you mean `" + meant.get() + "`?");
                    }
                    settings.warn(key, "has no effect in Turnout");
                }));
        return new OptionalTable(table);
    }

    Optional<Settings.Value> get(String key) {
        return table.flatMap(settings -> settings.get(key).optional());
    }

    List<Settings.Value> list(String key) {
        return get(key).map(Settings.Value::oneOrMore).orElse(List.of());
    }
}
