package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.common.TempFolder;
import dev.turnout.cli.internal.ui.PageOptions;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Shows escalation on the real gateway, with scripted models behind it. */
@Command(
        name = "demo",
        description = "Watch routing at work on scripted models. Needs no key and no network.",
        subcommands = {RunDemo.class, DelegationDemo.class})
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class DemoCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--ui", description = "Fill the dashboard with two weeks of such traffic, and open it.")
    private boolean ui;

    @Mixin
    private PageOptions page;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (ui) {
            new DashboardDemo(page, spec.commandLine().getOut()).run();
            return 0;
        }
        InstantSource clock = InstantSource.system();
        try (TempFolder scratch = TempFolder.create();
                FakeProvider provider = FakeProvider.builder().start();
                Ledger ledger =
                        Ledger.open(scratch.folder().resolve("turnout.db").toString(), clock);
                Gateway gateway = new Gateway(
                        config("routes.toml", scratch, provider),
                        ledger,
                        clock,
                        ServerOptions.local(ClientTimeouts.DEFAULT))) {
            new TurnDemo(provider, gateway, spec.commandLine().getOut()).run();
        }
        return 0;
    }

    static RoutesConfig config(String resource, TempFolder scratch, FakeProvider provider) throws IOException {
        String routes = Resources.text(DemoCommand.class, resource)
                .replace("BASE_URL", provider.baseUrl().toString());
        Path file = Files.writeString(scratch.folder().resolve("routes.toml"), routes);
        return new RoutesFile(file, Map.of()).load();
    }
}
