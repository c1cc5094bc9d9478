package dev.turnout.cli.internal.launch;

import dev.turnout.cli.internal.common.PrivateGateway;
import dev.turnout.delegation.internal.child.ExternalAgent;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.lab.internal.eval.Gateways;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A coding agent of the user's that makes the attempts of {@code turnout run}, each through a gateway of its own. */
public final class HeadlessClient implements ExternalAgent {
    /** The model's name for the client. Some change their requests for a name that they know. */
    private static final String MODEL = "auto";

    private final ClientLauncher client;
    private final Path executable;
    private final Path installation;

    /** Throws a {@link ConfigException} unless the program is known and installed. */
    public HeadlessClient(String program, Map<String, String> environment) {
        this.client = ClientLauncher.named(program);
        try {
            this.executable =
                    Path.of(ClientProcess.executable(client, environment)).toRealPath();
        } catch (IOException e) {
            throw new ConfigException("cannot read " + program + ": " + e.getMessage(), e);
        }
        // A package of npm's needs its siblings, which hold the program for this platform.
        this.installation = Stream.iterate(executable, Objects::nonNull, Path::getParent)
                .filter(path -> path.endsWith("node_modules"))
                .reduce((inner, outer) -> outer)
                .orElse(executable);
    }

    @Override
    public Session start(AgentRuntime host, RouteConfig route, Supplier<SpendingLimit> spending) {
        RouteConfig anyName = new RouteConfig(route.route(), List.of("*"), route.contextWindow(), route.features());
        Gateways.Opened gateway = PrivateGateway.open(
                host.engine().config().only(anyName),
                host.engine().ledger(),
                host.payer().name(),
                spending);
        int window = route.usableWindow().orElse(GatewayConnection.USUAL_WINDOW);
        Map<String, String> variables = new HashMap<>();
        List<String> words = new ArrayList<>(List.of(executable.toString()));
        words.addAll(client.configure(
                new GatewayConnection(gateway.origin().toString(), gateway.secret(), MODEL, window), variables, null));
        words.addAll(client.headless(variables));
        String command = words.stream().map(ClientProcess::quoted).collect(Collectors.joining(" "));
        return new Running(gateway, command, variables, List.of(installation));
    }

    private record Running(Gateways.Opened gateway, String command, Map<String, String> variables, List<Path> readable)
            implements Session {
        @Override
        public Engine engine() {
            return gateway.engine();
        }

        @Override
        public void close() {
            gateway.close();
        }

        @Override
        public String toString() {
            return gateway.toString();
        }
    }
}
