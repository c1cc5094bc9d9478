package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import dev.turnout.delegation.internal.settings.KnownSecrets;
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
 * @param secrets what is struck out of every result
 * @param scratch where sandboxes keep their own files
 */
public record ToolEnvironment(
        Map<String, String> environment,
        List<Path> offLimits,
        Set<String> keyNames,
        KnownSecrets secrets,
        ScratchSpace scratch,
        Consumer<String> warnings) {
    public Path userHome() {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** In the user's home itself, the dot files are off limits: they hold credentials, and what the shell and git run. */
    PathPolicy pathPolicy(Path directory) {
        return new PathPolicy(directory, offLimits, userHome(), null);
    }

    /** The programs that Turnout may run for an agent that works in a directory. */
    public TrustedPrograms programs(Path directory) {
        return TrustedPrograms.outside(directory, environment);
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
