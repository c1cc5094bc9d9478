package dev.turnout.cli.internal.report;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.report.ReceiptCsv;
import dev.turnout.lab.internal.report.ReceiptFindings;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Shows receipts one by one. */
@Command(name = "receipts", description = "List, explain, follow, export or import receipts.", sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class ReceiptsCommand implements Runnable {
    private static final int LISTED = 20;
    private static final int MOST_LISTED = 10_000;
    private static final int PAGE = 1000;
    private static final Duration PAUSE = Duration.ofMillis(200);

    private enum Format {
        TABLE,
        JSONL,
        CSV
    }

    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "Explain this receipt.")
    private @Nullable String id;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on to print each new receipt once it is complete.")
    private boolean follow;

    @Option(
            names = "--format",
            paramLabel = "table|jsonl|csv",
            description = "jsonl and csv export every matching receipt, newest first.")
    private Format format = Format.TABLE;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "The newest N alone. Default: 20, or all for an export.")
    private @Nullable Integer limit;

    @Option(names = "--session", paramLabel = "ID", description = "This session alone.")
    private @Nullable String session;

    @Option(
            names = "--import",
            paramLabel = "FILE",
            description = "Store the receipts in this export or log. Doing so twice is harmless.")
    private @Nullable Path imported;

    @Mixin
    private ScopeOptions selection;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    public ReceiptsCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public void run() {
        check();
        LedgerConfig accounting = routes.accounting(processEnvironment);
        ReceiptFilter filter =
                selection.filter(accounting.zone(), Instant.now()).withSession(session);
        ReceiptFindings findings = new ReceiptFindings(accounting.zone());
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            Receipts receipts = ledger.receipts();
            if (imported != null) {
                load(imported, receipts);
            } else if (id != null) {
                explain(id.strip(), receipts, findings);
            } else if (follow) {
                follow(receipts, filter, lines(findings));
            } else if (format == Format.TABLE) {
                list(latest(receipts, filter), findings);
            } else {
                export(receipts, filter, lines(findings));
            }
        }
    }

    private void check() {
        boolean export = format != Format.TABLE;
        if (imported != null
                && (id != null || follow || export || limit != null || session != null || selection.given())) {
            throw new ConfigException("--import stores a whole file: leave out the ID, the filters and --format");
        }
        if (limit != null && (limit < 0 || (limit > MOST_LISTED && (follow || !export)))) {
            throw new ConfigException(
                    "--limit must be from 0 to " + MOST_LISTED + "; --format csv or jsonl exports more");
        }
        if (id != null && (follow || selection.given() || session != null)) {
            throw new ConfigException("an ID names one receipt: leave out --follow and the filters, or the ID");
        }
        if (export && output.json()) {
            throw new ConfigException("give either --json or --format");
        }
        if (output.html() && (follow || export)) {
            throw new ConfigException("--html writes a list or one receipt: leave out --follow and --format");
        }
    }

    private void load(Path file, Receipts receipts) {
        try {
            long count = receipts.importFrom(file);
            if (count == 0) {
                throw new ConfigException(
                        file + " holds no receipt; each is one line of JSON, as --format jsonl writes it");
            }
            spec.commandLine().getOut().println("Stored " + Figures.count(count, "receipt") + ".");
        } catch (NoSuchFileException e) {
            throw new ConfigException("there is no file " + file, e);
        } catch (IOException e) {
            throw new ConfigException("cannot import: " + e.getMessage(), e);
        }
    }

    private void explain(String wanted, Receipts receipts, ReceiptFindings findings) {
        Receipt receipt = receipts.find(wanted)
                .orElseThrow(() -> new ConfigException("this store has no receipt " + PlainText.inert(wanted)
                        + "; `turnout receipts` lists the latest"));
        if (format == Format.TABLE) {
            List<Receipt> children = latest(receipts, ReceiptFilter.ALL.withParent(receipt.id()));
            output.show(findings.explain(receipt, children), Json.MAPPER.readTree(receipt.toJson()));
        } else {
            print(List.of(receipt), lines(findings));
        }
    }

    private void list(List<Receipt> receipts, ReceiptFindings findings) {
        ObjectNode json = Json.object();
        ArrayNode list = json.putArray("receipts");
        receipts.forEach(receipt -> list.add(Json.MAPPER.readTree(receipt.toJson())));
        output.show(findings.list(receipts), json);
    }

    private void export(Receipts receipts, ReceiptFilter filter, Function<Receipt, String> line) {
        long most = limit == null ? Long.MAX_VALUE : limit;
        try (ProgressMeter progress = output.progress()) {
            Receipt last = null;
            for (long done = 0; done < most; done += PAGE) {
                List<Receipt> page = receipts.newest(filter, last, (int) Math.min(PAGE, most - done));
                if (!print(page, line)) {
                    throw new ConfigException("the export is incomplete: its output was closed, or the disk is full");
                }
                if (page.size() < PAGE) {
                    break;
                }
                last = page.getLast();
                progress.show("Exported " + Figures.count(done + PAGE, "receipt"));
            }
        }
    }

    /** Until it is interrupted, or nobody reads. */
    private void follow(Receipts receipts, ReceiptFilter filter, Function<Receipt, String> line) {
        long cursor = receipts.end();
        List<Receipt> fresh =
                latest(receipts, filter).stream().filter(Receipt::complete).toList();
        Set<Receipt> shownFirst = new HashSet<>(fresh);
        try {
            while (print(fresh, line) && !Thread.currentThread().isInterrupted()) {
                long end = receipts.end();
                Receipts.Page page = receipts.after(cursor, filter, PAGE);
                fresh = page.receipts().stream()
                        .filter(each -> each.complete() && !shownFirst.remove(each))
                        .toList();
                cursor = page.cursor();
                if (page.receipts().isEmpty()) {
                    // What the filter has passed over is not searched again.
                    cursor = Math.max(cursor, end);
                    Thread.sleep(PAUSE);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Oldest first, so that the newest is next to the prompt. */
    private List<Receipt> latest(Receipts receipts, ReceiptFilter filter) {
        return receipts.newest(filter, null, Objects.requireNonNullElse(limit, LISTED))
                .reversed();
    }

    /** Prints the heading, if the format has one. */
    private Function<Receipt, String> lines(ReceiptFindings findings) {
        if (format == Format.CSV) {
            spec.commandLine().getOut().println(ReceiptCsv.heading());
            return ReceiptCsv::row;
        }
        return format == Format.JSONL || output.json() ? Receipt::toJson : findings::line;
    }

    /** Whether the output took it. */
    private boolean print(List<Receipt> receipts, Function<Receipt, String> line) {
        PrintWriter out = spec.commandLine().getOut();
        receipts.forEach(receipt -> out.print(line.apply(receipt) + "\n"));
        return !out.checkError();
    }
}
