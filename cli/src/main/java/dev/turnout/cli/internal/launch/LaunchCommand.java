package dev.turnout.cli.internal.launch;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.cli.internal.common.TempFolder;
import dev.turnout.cli.internal.delegate.InterruptOnSignal;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Starts a coding agent on a gateway, and a gateway for it if none runs. */
@Command(
        name = "launch",
        description = "Start Claude Code, Codex or OpenCode on your routes, with a gateway of its own if none runs.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class LaunchCommand implements Callable<Integer> {
    private static final String USUAL = "http://127.0.0.1:4000";

    /** How long the judge of the last turn may hold up the summary. */
    private static final Duration LAST_VERDICT = Duration.ofSeconds(5);

    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    @Option(
            names = "--url",
            description = "A running gateway. Default: the one at " + USUAL + ", or else one for this run.")
    private @Nullable String url;

    @Option(names = "--route", description = "The route to use. Default: the only one, else auto.")
    private @Nullable String route;

    @Parameters(index = "0", paramLabel = "CLIENT", description = "claude, codex or opencode.")
    private String program;

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Passed on to the client.")
    private List<String> arguments = new ArrayList<>();

    private LaunchCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    /** Our options end at the client's name, since the clients have a {@code --config} and a {@code --help} too. */
    public static CommandLine in(ProcessEnvironment processEnvironment) {
        return new CommandLine(new LaunchCommand(processEnvironment)).setStopAtPositional(true);
    }

    @Override
    @SuppressWarnings("try") // The interruption acts by being open.
    public Integer call() throws InterruptedException, IOException {
        ClientLauncher client = ClientLauncher.named(program);
        String key = processEnvironment.variables().getOrDefault(GatewayConnection.KEY_VARIABLE, "");
        try (InterruptOnSignal signal = new InterruptOnSignal()) {
            GatewayConnection running = running(key);
            if (running != null) {
                return run(client, running, () -> {});
            }
            RoutesConfig config = routes.file(processEnvironment).load();
            config.warnings().forEach(this::warn);
            try (Ledger ledger = store.open(processEnvironment, config.accounting());
                    Gateway own = new Gateway(
                            config,
                            ledger,
                            InstantSource.system(),
                            new ServerOptions(
                                    "127.0.0.1", 0, 1024, null, false, LAST_VERDICT, ClientTimeouts.DEFAULT))) {
                // Without keys, nobody else on this machine may use it.
                String secret = own.access().needsKey()
                        ? key
                        : own.access().admitOnlyGuest(null, () -> SpendingLimit.UNLIMITED);
                return run(
                        client,
                        GatewayConnection.find(own.listen().toString(), route, secret),
                        () -> own.engine().open().awaitNone(LAST_VERDICT));
            }
        }
    }

    /** Null if no address was given and nothing listens at the usual one. */
    private @Nullable GatewayConnection running(String key) throws InterruptedException {
        try {
            return GatewayConnection.find(Objects.requireNonNullElse(url, USUAL), route, key);
        } catch (ConfigException e) {
            if (url == null && e.getCause() instanceof ConnectException) {
                return null;
            }
            throw e;
        }
    }

    private int run(ClientLauncher client, GatewayConnection gateway, Runnable settle)
            throws InterruptedException, IOException {
        try (TempFolder files = TempFolder.create();
                LaunchStatus status = new LaunchStatus(gateway, files.folder())) {
            int exit = ClientProcess.of(
                            client,
                            gateway,
                            arguments,
                            routes.file(processEnvironment),
                            processEnvironment.environment(),
                            files.folder(),
                            this::warn)
                    .run();
            settle.run();
            status.summary().forEach(spec.commandLine().getErr()::println);
            return exit;
        }
    }

    private void warn(String text) {
        spec.commandLine().getErr().println("warning: " + text);
    }
}
