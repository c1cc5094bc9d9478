package dev.turnout.lab.internal.report;

import static dev.turnout.lab.internal.present.Figures.NONE;
import static dev.turnout.lab.internal.present.Figures.count;
import static dev.turnout.lab.internal.present.Figures.dollars;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.BarChart;
import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.ledger.internal.Incident;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Receipts for a person to read, with times in this zone. */
public record ReceiptFindings(ZoneId zone) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    /** In the order given. */
    public Finding list(List<Receipt> receipts) {
        if (receipts.isEmpty()) {
            return new Finding("Receipts", List.of(), List.of("There are no such receipts."));
        }
        List<Receipt> turns =
                receipts.stream().filter(receipt -> !Receipts.isTask(receipt)).toList();
        Chart costs = new Chart(
                "Cost of each turn",
                new Chart.Axis("UTC", AxisUnit.TIME, false),
                new Chart.Axis("known cost", AxisUnit.USD, true),
                List.of(new Chart.Series(
                        "turn",
                        false,
                        turns.stream().map(ReceiptFindings::point).toList())));
        BigDecimal known = turns.stream().map(Receipt::knownCostUsd).reduce(BigDecimal.ZERO, BigDecimal::add);
        String conclusion = "The %s shown cost %s%s. `turnout receipts ID` explains one."
                .formatted(
                        count(turns.size(), "turn"),
                        turns.stream().anyMatch(turn -> turn.costUsd() == null) ? "at least " : "",
                        dollars(known));
        return new Finding("Receipts", List.of(table("", receipts), costs), List.of(conclusion));
    }

    /** One receipt of a list that is still growing. */
    public String line(Receipt receipt) {
        return PlainText.inert(String.join("  ", cells(receipt)).strip());
    }

    /** {@code children} are the receipts that name this one as their parent. */
    public Finding explain(Receipt receipt, List<Receipt> children) {
        List<FindingBlock> blocks = new ArrayList<>(List.of(head(receipt)));
        if (!receipt.decisions().isEmpty()) {
            blocks.add(new FindingTable(
                    "Decisions",
                    List.of(FindingTable.words("target"), FindingTable.words("reason")),
                    receipt.decisions().stream()
                            .map(step -> List.of(step.selectedModel(), step.reasoning()))
                            .toList()));
        }
        if (!receipt.calls().isEmpty()) {
            blocks.add(calls(receipt.calls()));
            List<Receipt.Attempt> priced = receipt.calls().stream()
                    .filter(call -> call.costUsd() != null)
                    .toList();
            blocks.add(new BarChart(
                    "Cost of each call",
                    AxisUnit.USD,
                    priced.stream()
                            .map(call -> word(call.purpose()) + ": " + call.label())
                            .toList(),
                    List.of(new BarChart.Series(
                            "cost",
                            priced.stream()
                                    .map(call -> requireNonNullElse(call.costUsd(), BigDecimal.ZERO)
                                            .doubleValue())
                                    .toList()))));
        }
        if (!receipt.changes().isEmpty()) {
            blocks.add(new FindingTable(
                    "Changes",
                    List.of(FindingTable.words("")),
                    receipt.changes().stream().map(List::of).toList()));
        }
        if (!children.isEmpty()) {
            blocks.add(table("Latest turns and sub-tasks", children));
        }
        return new Finding("Receipt " + receipt.id(), blocks, List.of(story(receipt) + " " + bill(receipt)));
    }

    private FindingTable table(String title, List<Receipt> receipts) {
        return new FindingTable(
                title,
                List.of(
                        FindingTable.words("time (" + zoneName() + ")"),
                        FindingTable.words("id"),
                        FindingTable.words("route"),
                        FindingTable.words("model"),
                        FindingTable.figures("cost"),
                        FindingTable.words("")),
                receipts.stream().map(this::cells).toList());
    }

    private List<String> cells(Receipt receipt) {
        Stream<String> marks = Stream.of(
                receipt.outcome() == Receipt.Result.ANSWERED ? "" : word(receipt.outcome()),
                Incident.in(receipt).containsKey(Incident.ESCALATION) ? "escalated" : "",
                receipt.fallbackActivated() ? "fell back" : "",
                Receipts.isTask(receipt) ? "the sum of its turns" : "",
                receipt.complete() ? "" : "judge still out");
        return List.of(
                TIME.format(receipt.time().atZone(zone)),
                receipt.id(),
                receipt.routeId(),
                requireNonNullElse(receipt.model(), NONE),
                dollars(receipt.costUsd()),
                marks.filter(mark -> !mark.isEmpty()).collect(joining(", ")));
    }

    private FindingTable head(Receipt receipt) {
        List<List<String>> rows = new ArrayList<>();
        add(rows, "Time", TIME.format(receipt.time().atZone(zone)) + " " + zoneName());
        add(rows, "Route", receipt.routeId() + " (" + receipt.backend() + ")");
        add(rows, "Outcome", word(receipt.outcome()));
        add(rows, Receipts.isTask(receipt) ? "Option" : "Target", receipt.label());
        add(rows, "Model", receipt.model());
        add(rows, "Provider", receipt.provider());
        add(rows, "Reasoning effort", receipt.reasoningEffort());
        add(rows, "Service tier", receipt.serviceTier());
        add(rows, "Key", receipt.key());
        add(rows, "Session", receipt.session());
        add(rows, "Agent", receipt.agent());
        add(rows, "Part of", receipt.parentId());
        return new FindingTable("", List.of(FindingTable.words(""), FindingTable.words("")), rows);
    }

    private static void add(List<List<String>> rows, String name, @Nullable String value) {
        if (value != null) {
            rows.add(List.of(name, value));
        }
    }

    private static FindingTable calls(List<Receipt.Attempt> calls) {
        return new FindingTable(
                "Calls",
                List.of(
                        FindingTable.words("purpose"),
                        FindingTable.words("model"),
                        FindingTable.figures("status"),
                        FindingTable.figures("ms"),
                        FindingTable.figures("prompt"),
                        FindingTable.figures("cached"),
                        FindingTable.figures("output"),
                        FindingTable.figures("cost"),
                        FindingTable.words("priced by"),
                        FindingTable.words("")),
                calls.stream()
                        .map(call -> List.of(
                                word(call.purpose()),
                                call.model(),
                                call.status() == null ? NONE : call.status().toString(),
                                count(call.latencyMs()),
                                tokens(call, Usage::prompt),
                                tokens(call, Usage::cacheRead),
                                tokens(call, Usage::output),
                                dollars(call.costUsd()),
                                call.costSource() == null ? NONE : word(call.costSource()),
                                requireNonNullElse(call.error(), "")))
                        .toList());
    }

    private static String tokens(Receipt.Attempt call, ToLongFunction<Usage> kind) {
        return call.usage() == null ? NONE : count(kind.applyAsLong(call.usage()));
    }

    private static String story(Receipt receipt) {
        String subject = Receipts.isTask(receipt) ? "This task" : "This turn";
        String why = receipt.refusal() != null ? receipt.refusal() : receipt.error();
        String cause = why == null ? "." : ": " + why.replaceFirst("\\.$", "") + ".";
        return switch (receipt.outcome()) {
            case ANSWERED ->
                subject + " was answered" + (receipt.model() == null ? "" : " by " + receipt.model())
                        + (receipt.fallbackActivated() ? ", as a fallback" : "")
                        + (Incident.in(receipt).containsKey(Incident.ESCALATION) ? ", and was escalated." : ".");
            case FAILED -> subject + " failed" + cause;
            case CANCELLED -> subject + " was cancelled" + cause;
            case REFUSED -> subject + " was refused" + cause;
        };
    }

    private static String bill(Receipt receipt) {
        String cost = receipt.costUsd() == null
                ? "Its cost is unknown; the calls with a known cost come to " + dollars(receipt.knownCostUsd())
                : "It cost " + dollars(receipt.costUsd());
        return cost
                + (receipt.complete() ? "." : ", not counting a judge that had not ended.")
                + (receipt.baselineCostUsd() == null
                        ? ""
                        : " On the route's dearest model alone it would have cost an estimated "
                                + dollars(receipt.baselineCostUsd()) + ".");
    }

    private static Chart.Point point(Receipt turn) {
        return new Chart.Point(
                turn.time().toEpochMilli() * 1.0, turn.knownCostUsd().doubleValue(), null, null, turn.id());
    }

    private String zoneName() {
        return zone.getId().equals("Z") ? "UTC" : zone.getId();
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
