package dev.turnout.cli.internal.serve;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.Console;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StopSignal;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.recorder.SessionRecorder;
import dev.turnout.gateway.internal.ui.Dashboard;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.ledger.internal.Ledger;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the gateway until it is told to stop. */
@Command(name = "serve", description = "Run the gateway.", sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class ServeCommand implements Callable<Integer> {
    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    @Mixin
    private ListenOptions listen;

    @Option(
            names = "--routing-log-file",
            paramLabel = "FILE",
            description = "Append a line of JSON for each completed call.")
    private @Nullable Path routingLog;

    @Option(
            names = "--record",
            paramLabel = "DIR",
            description = "Keep each conversation, with its text, for `turnout replay`.")
    private @Nullable Path recordings;

    @Option(names = "--dry-run", description = "Check the routes file and exit.")
    private boolean dryRun;

    public ServeCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        ServerOptions options = listen.checked();
        RoutesFile file = routes.file(processEnvironment);
        Reloader reloader = new Reloader(file);
        RoutesConfig config = file.load();
        warn(config);
        if (dryRun) {
            String ids = config.routes().all().stream().map(RouteConfig::id).collect(Collectors.joining(", "));
            spec.commandLine().getOut().println("server OK: " + ids);
        } else {
            serve(config, options, reloader);
        }
        return 0;
    }

    private void serve(RoutesConfig config, ServerOptions options, Reloader reloader) {
        InstantSource clock = InstantSource.system();
        try (StopSignal stop = new StopSignal();
                TurnOutputs reporting = new TurnOutputs(processEnvironment.environment(), routingLog, err());
                SessionRecorder recorder = recordings == null ? null : new SessionRecorder(recordings);
                Console console = new Console(spec.commandLine().getOut());
                Ledger ledger = store.open(processEnvironment, config.accounting());
                Gateway gateway = new Gateway(config, ledger, clock, options)) {
            reporting.watch(gateway, console);
            if (recorder != null) {
                gateway.recordTo(recorder);
                console.println("Recording the text of every conversation in " + recordings);
            }
            gateway.addDashboard(new Home(processEnvironment.home(), processEnvironment.environment()));
            URI origin = gateway.listen();
            ServeMessages.of(config).forEach(console::println);
            gateway.access()
                    .settingsToken()
                    .ifPresent(token -> console.println("Settings token, until this process ends: " + token));
            console.println("Dashboard: " + origin + Dashboard.PATH);
            console.println("Listening on " + origin);
            while (!stop.await()) {
                reloader.look(next -> reload(gateway, next, console), why -> {
                    gateway.engine().reloadStatus().recordRejection();
                    err().println(why);
                });
            }
            console.println(
                    "Stopping: " + Figures.count(gateway.engine().open().count(), "running turn") + " may finish.");
        }
    }

    private void reload(Gateway gateway, RoutesConfig config, Console console) {
        gateway.engine().reload(config);
        warn(config);
        console.println("Reloaded the routes file.");
        ServeMessages.of(config).forEach(console::println);
    }

    private void warn(RoutesConfig config) {
        config.warnings().forEach(warning -> err().println("warning: " + warning));
    }

    private PrintWriter err() {
        return spec.commandLine().getErr();
    }
}
