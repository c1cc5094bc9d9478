package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import java.util.Map;
import java.util.regex.Pattern;

/** A credential, which prints as the name of the place that it came from. */
public record Secret(String source, String value) {
    private static final Pattern VARIABLE = Pattern.compile("[A-Z_][A-Z0-9_]{0,63}|[a-z]+(_[a-z]+){1,5}");
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]+");

    /** The value of the environment variable that a setting names. */
    public static Secret fromEnvironment(Settings.Value setting, Map<String, String> environment) {
        return named(setting.name(), setting, environment);
    }

    static Secret named(String name, Settings.Value setting, Map<String, String> environment) {
        String value = environment.getOrDefault(name, "").strip();
        if (value.isEmpty()) {
            // People paste the key itself here, so repeat only what looks like a variable's name.
            throw setting.error(
                    VARIABLE.matcher(name).matches()
                            ? "the environment variable " + name + " is unset or blank; export it"
                            : "names no environment variable that is set; write the variable's name here, not the key");
        }
        if (!new Secret(name, value).printable()) {
            throw setting.error("the environment variable " + name + " holds a line break or a character that no key"
                    + " has; copy the key again");
        }
        return new Secret(name, value);
    }

    /** Whether it can stand in a header. */
    public boolean printable() {
        return PRINTABLE.matcher(value).matches();
    }

    @Override
    public String toString() {
        return source;
    }
}
