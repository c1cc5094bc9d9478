package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.ui.PageOptions;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.Pacing;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.internal.config.Resources;
import dev.turnout.testkit.FakeProvider;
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
            new Showcase(page, spec.commandLine().getOut()).run();
            return 0;
        }
        InstantSource clock = InstantSource.system();
        try (Scratch scratch = Scratch.create();
                FakeProvider provider = FakeProvider.builder().start();
                Ledger ledger =
                        Ledger.open(scratch.folder().resolve("turnout.db").toString(), clock);
                Gateway gateway =
                        new Gateway(config(scratch, provider), ledger, clock, ServerOptions.local(Pacing.DEFAULT))) {
            new Performance(provider, gateway, spec.commandLine().getOut()).run();
        }
        return 0;
    }

    private static Config config(Scratch scratch, FakeProvider provider) throws IOException {
        String routes = Resources.text(DemoCommand.class, "routes.toml")
                .replace("BASE_URL", provider.baseUrl().toString());
        Path file = Files.writeString(scratch.folder().resolve("routes.toml"), routes);
        return new RoutesFile(file, Map.of()).load();
    }
}
