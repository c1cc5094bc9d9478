package dev.turnout.cli.internal.report;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.lab.internal.report.Grouping;
import dev.turnout.lab.internal.report.Report;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.ConfigException;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Sums the receipts. */
@Command(
        name = "report",
        description = "Show where the calls and the money went, and the estimated saving.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class ReportCommand implements Runnable {
    private static final int MOST_ROWS = 100_000;

    private final ProcessEnvironment processEnvironment;

    @Option(
            names = "--by",
            paramLabel = "WHAT",
            description = "Group by route (the default), model, key, session or option.")
    private Grouping by = Grouping.ROUTE;

    @Option(names = "--top", paramLabel = "N", description = "Show the N dearest groups. Default: 20.")
    private int top = 20;

    @Mixin
    private ScopeOptions selection;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    public ReportCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public void run() {
        if (top < 1 || top > MOST_ROWS) {
            throw new ConfigException("--top must be from 1 to " + MOST_ROWS);
        }
        LedgerConfig accounting = routes.accounting(processEnvironment);
        Totals.Scope scope = selection.scope(accounting.zone(), Instant.now());
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            Report report = Report.read(ledger.totals(), scope, by, top);
            output.show(report.finding(), report.json());
        }
    }
}
