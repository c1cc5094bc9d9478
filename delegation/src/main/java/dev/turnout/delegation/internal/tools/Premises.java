package dev.turnout.delegation.internal.tools;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What holds for the tools of every child, whatever its profile.
 *
 * @param environment the process's own, of which commands see only a few harmless variables
 * @param offLimits Turnout's home and the routes file
 * @param keyNames variables that hold keys, besides the providers' usual ones; no command or MCP server gets them
 * @param overMcp whether the caller is an MCP client, whose children's terminal is bubblewrap unless one is configured
 */
public record Premises(
        Map<String, String> environment,
        List<Path> offLimits,
        Set<String> keyNames,
        boolean overMcp,
        Consumer<String> warnings) {
    Path userHome() {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** A path from the settings, where a leading {@code ~} is the user's home. */
    Path expand(Path path) {
        return path.startsWith("~") ? userHome().resolve(Path.of("~").relativize(path)) : path;
    }

    @Override
    public String toString() {
        return "Premises" + offLimits;
    }
}
