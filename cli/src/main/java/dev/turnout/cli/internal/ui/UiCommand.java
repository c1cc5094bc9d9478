package dev.turnout.cli.internal.ui;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.ProfileOption;
import dev.turnout.cli.internal.common.StopSignal;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.ledger.internal.Ledger;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The dashboard without a gateway, over the home and the ledger that {@code turnout delegate} uses. */
@Command(name = "ui", description = "Open the dashboard, without running a gateway.", sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class UiCommand implements Callable<Integer> {
    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Mixin
    private PageOptions page;

    @Mixin
    private ProfileOption profile;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    public UiCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        ServerOptions options = page.server();
        InstantSource clock = InstantSource.system();
        Home home = profile.home(processEnvironment);
        RoutesConfig config =
                new AgentRuntime.Setup(home, routes.given(), null, Path.of(""), false, clock, unused -> {}).config();
        try (StopSignal stop = new StopSignal();
                Ledger ledger = store.open(processEnvironment, config.accounting());
                Gateway gateway = new Gateway(config, ledger, clock, options)) {
            gateway.addDashboard(home);
            page.show(
                    gateway.listenForDashboard(),
                    gateway.access(),
                    processEnvironment.environment(),
                    spec.commandLine().getOut(),
                    stop);
        }
        return 0;
    }
}
