package dev.turnout.cli.internal.launch;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Starts a coding agent against a running gateway. */
@Command(
        name = "launch",
        description = "Start Claude Code, Codex or OpenCode against a running gateway.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class LaunchCommand implements Callable<Integer> {
    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ConfigOption routes;

    @Option(names = "--url", description = "The gateway. Default: ${DEFAULT-VALUE}.")
    private String url = "http://127.0.0.1:4000";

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
    public Integer call() throws InterruptedException {
        PrintWriter err = spec.commandLine().getErr();
        ClientLauncher client = ClientLauncher.named(program);
        GatewayConnection gateway = GatewayConnection.find(url, route, processEnvironment.environment());
        return ClientProcess.of(
                        client,
                        gateway,
                        arguments,
                        routes.file(processEnvironment),
                        processEnvironment.environment(),
                        text -> err.println("warning: " + text))
                .run();
    }
}
