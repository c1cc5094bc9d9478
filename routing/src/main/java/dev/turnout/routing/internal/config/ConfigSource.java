package dev.turnout.routing.internal.config;

import dev.turnout.routing.ConfigException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Where settings come from: the name and language to show in complaints, the folder for relative paths, and who hears warnings. */
public record ConfigSource(String name, String language, Path folder, Consumer<String> warnings) {
    /** Settings made in code. */
    public static ConfigSource inCode(Consumer<String> warnings) {
        return new ConfigSource("route", "settings", Path.of(""), warnings);
    }

    ConfigException error(int line, String key, String problem) {
        return new ConfigException(describe(line, key, problem));
    }

    /** The text of a value of the wrong type or an unknown key starts as Switchyard's does, for scripts that read it. */
    public ConfigException shapeError(int line, String key, String problem) {
        return new ConfigException(name + ": failed to parse " + language + ": " + place(line, key) + problem);
    }

    String describe(int line, String key, String problem) {
        return name + ": " + place(line, key) + problem;
    }

    private static String place(int line, String key) {
        return (line > 0 ? "line " + line + ": " : "") + (key.isEmpty() ? "" : key + ": ");
    }
}
