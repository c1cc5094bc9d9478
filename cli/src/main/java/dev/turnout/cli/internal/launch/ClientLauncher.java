package dev.turnout.cli.internal.launch;

import dev.turnout.routing.ConfigException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How one coding agent is pointed at the gateway for a single run, without touching its own files. */
sealed interface ClientLauncher permits ClaudeCode, Codex, OpenCode {
    List<ClientLauncher> ALL = List.of(new ClaudeCode(), new Codex(), new OpenCode());

    static ClientLauncher named(String program) {
        return ALL.stream()
                .filter(client -> client.program().equalsIgnoreCase(program))
                .findFirst()
                .orElseThrow(() -> new ConfigException("cannot launch `" + program + "`; choose from "
                        + ALL.stream().map(ClientLauncher::program).toList()));
    }

    /** The name of its executable, which is also its name on our command line. */
    String program();

    String npmPackage();

    /** Changes the environment, and returns the arguments that go before the user's. Those never hold the key.
     *
     * @param folder for the files of a run that a person attends, or else null
     */
    List<String> configure(GatewayConnection gateway, Map<String, String> environment, @Nullable Path folder);

    /** The vendor whose login it can send to a gateway, or empty. */
    String loginVendor();

    /** The further arguments and variables with which it works unattended, on the prompt on its standard input. */
    List<String> headless(Map<String, String> environment);

    /** Whether it would use a subscription if it were started by itself. */
    boolean hasSubscription(Path home, Map<String, String> environment);
}
