package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.tools.TerminalPolicy.Backend;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads {@code terminal}: the defaults, then the {@code TERMINAL_*} variables, then {@code config.yaml}. */
final class TerminalSettings {
    private static final int TIMEOUT_SECONDS = 180;

    private final Settings profile;
    private final OptionalTable terminal;
    private final Map<String, String> variables;
    private final ToolEnvironment toolEnvironment;

    /** A setting's text, and how to complain about the place that it came from. */
    private record Written(String text, Function<String, ConfigException> error) {}

    TerminalSettings(Settings profile, Map<String, String> variables, ToolEnvironment toolEnvironment) {
        this.profile = profile;
        this.variables = variables;
        this.toolEnvironment = toolEnvironment;
        this.terminal = OptionalTable.of(
                profile.get("terminal"),
                "backend",
                "cwd",
                "timeout",
                "env_passthrough",
                "home_mode",
                "network",
                "read_only");
    }

    TerminalPolicy.Rules rules(Path folder) {
        return new TerminalPolicy.Rules(
                backend(),
                written("cwd", "TERMINAL_CWD").map(this::path).orElse(Path.of(".")),
                terminal.get("timeout").map(value -> value.integer(1)).orElseGet(this::timeoutVariable),
                environment(folder),
                terminal.get("network").map(Settings.Value::flag).orElse(true),
                readOnly(),
                Approvals.read(profile));
    }

    private Backend backend() {
        return written("backend", "TERMINAL_ENV")
                .or(() -> variable("TERMINAL_BACKEND"))
                .map(written -> switch (written.text().toLowerCase(Locale.ROOT)) {
                    case "local" -> Backend.LOCAL;
                    case "bubblewrap" -> Backend.BUBBLEWRAP;
                    default ->
                        throw written.error()
                                .apply("Turnout has no terminal backend `" + written.text()
                                        + "`; use local or bubblewrap");
                })
                .orElse(Backend.BUBBLEWRAP);
    }

    private int timeoutVariable() {
        Optional<Written> written = variable("TERMINAL_TIMEOUT");
        if (written.isPresent() && !written.get().text().matches("[1-9][0-9]{0,8}")) {
            throw written.get().error().apply("must be a whole number of seconds, at least 1");
        }
        return written.map(seconds -> Integer.parseInt(seconds.text())).orElse(TIMEOUT_SECONDS);
    }

    private Map<String, String> environment(Path folder) {
        Map<String, String> environment = CommandEnvironment.base(toolEnvironment);
        for (Settings.Value entry : terminal.list("env_passthrough")) {
            String name = entry.name();
            if (CommandEnvironment.holdsKey(name, toolEnvironment)) {
                throw entry.error(name + " holds a key, which no command may have; take it off the list");
            }
            Optional.ofNullable(variables.get(name)).ifPresent(value -> environment.put(name, value));
        }
        Optional<Written> mode = written("home_mode", "TERMINAL_HOME_MODE");
        switch (mode.map(written -> written.text().toLowerCase(Locale.ROOT)).orElse("auto")) {
            case "auto", "real" -> {}
            case "profile" -> environment.put("HOME", ownHome(folder));
            default -> throw mode.orElseThrow().error().apply("must be auto, real or profile");
        }
        return Map.copyOf(environment);
    }

    private static String ownHome(Path folder) {
        try {
            return Files.createDirectories(folder.resolve("home").toAbsolutePath())
                    .toString();
        } catch (IOException e) {
            throw new ConfigException("cannot make the profile's home: " + e, e);
        }
    }

    private List<Path> readOnly() {
        return terminal.list("read_only").stream()
                .map(entry -> {
                    Path path = path(new Written(entry.text(), entry::error));
                    if (!path.isAbsolute() || !Files.exists(path)) {
                        throw entry.error("must be the absolute path of something that exists");
                    }
                    return path;
                })
                .toList();
    }

    private Path path(Written written) {
        try {
            return toolEnvironment.expand(Path.of(written.text()));
        } catch (InvalidPathException e) {
            throw written.error().apply("is not a path: " + e.getReason());
        }
    }

    private Optional<Written> written(String key, String variable) {
        return terminal.get(key)
                .map(value -> new Written(value.text().strip(), value::error))
                .or(() -> variable(variable));
    }

    private Optional<Written> variable(String name) {
        return Optional.ofNullable(variables.get(name))
                .filter(text -> !text.isBlank())
                .map(text -> new Written(text.strip(), problem -> new ConfigException(name + ": " + problem)));
    }
}
