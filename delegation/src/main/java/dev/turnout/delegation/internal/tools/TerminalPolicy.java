package dev.turnout.delegation.internal.tools;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a profile's commands run, or why they may not. */
sealed interface TerminalPolicy {
    enum Backend {
        LOCAL,
        BUBBLEWRAP
    }

    record Rules(
            Backend backend,
            Path directory,
            int timeoutSeconds,
            Map<String, String> environment,
            boolean network,
            List<Path> readOnly,
            Approvals approvals)
            implements TerminalPolicy {
        /** These rules with more variables, and with more that a sandbox may read. */
        Rules with(Map<String, String> variables, List<Path> readable) {
            Map<String, String> all = new HashMap<>(environment);
            all.putAll(variables);
            List<Path> paths =
                    Stream.concat(readOnly.stream(), readable.stream()).toList();
            return new Rules(backend, directory, timeoutSeconds, all, network, paths, approvals);
        }

        @Override
        public String toString() {
            return backend + " in " + directory;
        }
    }

    record Blocked(String reason) implements TerminalPolicy {}

    static TerminalPolicy read(
            Settings profile, Map<String, String> variables, Path folder, ToolEnvironment toolEnvironment) {
        try {
            return new TerminalSettings(profile, variables, toolEnvironment).rules(folder);
        } catch (ConfigException e) {
            String reason = "no command will run: " + e.getMessage();
            toolEnvironment.warnings().accept(reason);
            return new Blocked(reason);
        }
    }
}
