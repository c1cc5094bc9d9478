package dev.turnout.lab.internal.report;

import static java.util.stream.Collectors.joining;

import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One receipt a row. A task's cost has a column of its own, so that the sum of {@code cost_usd} counts each call once. */
public final class ReceiptCsv {
    /** What a spreadsheet would run as a formula, or turn into a number or a date. */
    private static final Pattern NOT_TEXT = Pattern.compile("[\\s\\p{Z}]*+[=+\\-@＝＋－＠].*|[\\d.][\\d.,:/eE%+\\- ]*+");

    private record Column(String name, Function<Receipt, String> cell) {}

    private static final List<Column> COLUMNS = List.of(
            text("id", Receipt::id),
            new Column("time", receipt -> receipt.time().toString()),
            text("kind", receipt -> Receipts.isTask(receipt) ? "task" : "turn"),
            text("key", Receipt::key),
            text("session", Receipt::session),
            text("agent", Receipt::agent),
            text("parent_id", Receipt::parentId),
            text("route_id", Receipt::routeId),
            text("backend", Receipt::backend),
            text("outcome", receipt -> ReceiptFindings.word(receipt.outcome())),
            new Column("complete", receipt -> String.valueOf(receipt.complete())),
            text("label", Receipt::label),
            text("provider", Receipt::provider),
            text("model", Receipt::model),
            new Column("fallback_activated", receipt -> String.valueOf(receipt.fallbackActivated())),
            tokens("prompt_tokens", Usage::prompt),
            tokens("cache_read_tokens", Usage::cacheRead),
            tokens("output_tokens", Usage::output),
            usd("cost_usd", receipt -> Receipts.isTask(receipt) ? null : receipt.costUsd()),
            usd("known_cost_usd", receipt -> Receipts.isTask(receipt) ? null : receipt.knownCostUsd()),
            usd("baseline_cost_usd", Receipt::baselineCostUsd),
            usd("task_cost_usd", receipt -> Receipts.isTask(receipt) ? receipt.costUsd() : null),
            text(
                    "decisions",
                    receipt -> receipt.decisions().stream()
                            .map(Decision::reasoning)
                            .collect(joining("; "))),
            text("changes", receipt -> String.join("; ", receipt.changes())),
            text("error", Receipt::error));

    private ReceiptCsv() {}

    public static String heading() {
        return COLUMNS.stream().map(Column::name).collect(joining(","));
    }

    public static String row(Receipt receipt) {
        return COLUMNS.stream().map(column -> column.cell().apply(receipt)).collect(joining(","));
    }

    private static Column text(String name, Function<Receipt, @Nullable String> value) {
        return new Column(name, receipt -> quoted(Objects.requireNonNullElse(value.apply(receipt), "")));
    }

    static String quoted(String raw) {
        String text = PlainText.inert(raw);
        String guarded = NOT_TEXT.matcher(text).matches() ? "'" + text : text;
        return text.isEmpty() ? "" : '"' + guarded.replace("\"", "\"\"") + '"';
    }

    private static Column usd(String name, Function<Receipt, @Nullable BigDecimal> value) {
        return new Column(
                name,
                receipt -> Optional.ofNullable(value.apply(receipt))
                        .map(BigDecimal::toPlainString)
                        .orElse(""));
    }

    /** Of all calls that reported any. */
    private static Column tokens(String name, ToLongFunction<Usage> kind) {
        return new Column(
                name,
                receipt -> receipt.calls().stream()
                        .map(Receipt.Attempt::usage)
                        .filter(Objects::nonNull)
                        .map(kind::applyAsLong)
                        .reduce(Long::sum)
                        .map(String::valueOf)
                        .orElse(""));
    }
}
