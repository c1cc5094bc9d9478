package dev.turnout.cli.internal.report;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.DollarsConverter;
import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.report.BreakEven;
import dev.turnout.lab.internal.report.Offload;
import dev.turnout.lab.internal.report.Report;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.ConfigException;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Works out the least offload that pays for the judge. */
@Command(
        name = "breakeven",
        description = {
            "Show how much work the cheap model must take to pay for the judge.",
            "Give all three costs for the same work, or none to take them from the receipts."
        },
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class BreakEvenCommand implements Runnable {
    private final ProcessEnvironment processEnvironment;

    @Option(
            names = "--judge",
            paramLabel = "USD",
            converter = DollarsConverter.class,
            description = "What judging the work costs.")
    private @Nullable BigDecimal judge;

    @Option(
            names = "--strong",
            paramLabel = "USD",
            converter = DollarsConverter.class,
            description = "What the work costs on the strong model alone.")
    private @Nullable BigDecimal strong;

    @Option(
            names = "--weak",
            paramLabel = "USD",
            converter = DollarsConverter.class,
            description = "What it costs on the cheap model alone.")
    private @Nullable BigDecimal weak;

    @Mixin
    private ScopeOptions selection;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    public BreakEvenCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public void run() {
        if (judge == null && strong == null && weak == null) {
            fromReceipts();
        } else if (judge == null || strong == null || weak == null) {
            throw new ConfigException("give all of --judge, --strong and --weak, or none of them to use the receipts");
        } else if (selection.given()) {
            throw new ConfigException(
                    "--since, --until, --route and --key choose receipts; leave them out, or the costs");
        } else {
            BreakEven line = new BreakEven(judge, strong, weak);
            show(line.finding(), line.json());
        }
    }

    private void fromReceipts() {
        LedgerConfig accounting = routes.accounting(processEnvironment);
        Totals.Scope scope = selection.scope(accounting.zone(), Instant.now());
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            Offload offload = Offload.of(ledger.totals().byHead(scope));
            show(offload.finding(Report.subject(scope)), offload.json());
        }
    }

    private void show(Finding finding, ObjectNode json) {
        finding.conclusion().forEach(json.putArray("conclusion")::add);
        output.show(finding, json);
    }
}
