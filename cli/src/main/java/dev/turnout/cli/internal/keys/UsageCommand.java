package dev.turnout.cli.internal.keys;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.engine.internal.allowance.UsageReport;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.http.HttpTransport;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Draws every gauge: the keys' allowances, and the plans that providers report. */
@Command(
        name = "usage",
        description = "Show how much of each allowance and provider's plan is used.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class UsageCommand implements Callable<Integer> {
    private enum Switch {
        ON,
        OFF
    }

    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Option(names = "--key", paramLabel = "NAME", description = "Show this key alone.")
    private @Nullable String keyName;

    @Option(
            names = "--provider",
            paramLabel = "NAME",
            description = "Show the plan of this entry of llm_clients alone.")
    private @Nullable String providerName;

    @Option(names = "--session", paramLabel = "ID", description = "Show session allowances too, for this session.")
    private @Nullable String session;

    @Option(
            names = "--keep-going",
            paramLabel = "on|off",
            description = "First set whether that key or provider goes on from credit when a window is spent.")
    private @Nullable Switch keepGoing;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    public UsageCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        if (keepGoing != null && (keyName == null) == (providerName == null)) {
            throw new ConfigException("--keep-going needs either --key NAME or --provider NAME");
        }
        LedgerConfig accounting = routes.accounting(processEnvironment);
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            UsageReport report =
                    UsageReport.of(keys(accounting, ledger), session, ledger.accounts(), plans(accounting, ledger));
            String text = json
                    ? report.json().toPrettyString()
                    : new UsageBars(spec.commandLine().getColorScheme().ansi(), Instant.now()).draw(report);
            spec.commandLine().getOut().println(text);
        }
        return 0;
    }

    private List<Key> keys(LedgerConfig accounting, Ledger ledger) {
        if (keyName == null) {
            return providerName == null ? accounting.allKeys(ledger) : List.of();
        }
        Key key = KeysCommand.limited(keyName, accounting, ledger);
        if (keepGoing != null) {
            ledger.accounts().keepGoing(key, keepGoing == Switch.ON);
        }
        return List.of(key);
    }

    private List<UpstreamPlans.Plan> plans(LedgerConfig accounting, Ledger ledger) {
        if (providerName != null) {
            return ask(routes.file(processEnvironment).load(), ledger);
        }
        if (keyName != null || accounting.equals(LedgerConfig.NONE)) {
            return List.of();
        }
        try {
            return ask(routes.file(processEnvironment).load(), ledger);
        } catch (ConfigException e) {
            // An admin's shell often lacks the providers' keys, and our own gauges do not need them.
            spec.commandLine().getErr().println("Providers' plans are left out: " + e.getMessage());
            return List.of();
        }
    }

    private List<UpstreamPlans.Plan> ask(RoutesConfig config, Ledger ledger) {
        Provider chosen = providerName == null ? null : config.clients().get(providerName);
        if (providerName != null && chosen == null) {
            throw new ConfigException("llm_clients has no `" + providerName + "`; "
                    + Suggestions.remedy(providerName, config.clients().keySet()));
        }
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        try {
            UpstreamPlans plans =
                    new UpstreamPlans(vertx, new HttpTransport(vertx), ledger.sessions(), InstantSource.system());
            if (chosen != null && keepGoing != null) {
                plans.keepGoing(chosen, keepGoing == Switch.ON, config);
            }
            return plans.of(chosen == null ? config.clients().values() : List.of(chosen), config);
        } catch (CallException e) {
            throw new ConfigException(e.getMessage(), e);
        } finally {
            vertx.close().await();
        }
    }
}
