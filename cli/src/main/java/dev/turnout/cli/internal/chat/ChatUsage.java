package dev.turnout.cli.internal.chat;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** What one chat and its children have used, by model. Judges and failed attempts count. */
final class ChatUsage {
    private record Sum(int calls, long input, long output, BigDecimal known, int unpriced) {
        static final Sum NONE = new Sum(0, 0, 0, BigDecimal.ZERO, 0);

        static Sum of(Receipt.Attempt call) {
            Usage usage = Objects.requireNonNullElse(call.usage(), Usage.of(0, 0));
            return new Sum(
                    1,
                    usage.prompt(),
                    usage.output(),
                    Objects.requireNonNullElse(call.costUsd(), BigDecimal.ZERO),
                    call.costUsd() == null ? 1 : 0);
        }

        Sum plus(Sum other) {
            return new Sum(
                    calls + other.calls,
                    input + other.input,
                    output + other.output,
                    known.add(other.known),
                    unpriced + other.unpriced);
        }

        String cost() {
            if (unpriced == 0) {
                return TerminalText.dollars(known);
            }
            return known.signum() == 0
                    ? "cost unknown"
                    : TerminalText.dollars(known) + " and " + unpriced + " of unknown cost";
        }

        String row(String name) {
            return String.format(
                    Locale.ROOT, "  %-28s %4d calls %,10d in %,8d out  %s", name, calls, input, output, cost());
        }
    }

    private final Map<String, Sum> byModel = new LinkedHashMap<>();
    private String session = "";

    synchronized void restart(String next) {
        session = next;
        byModel.clear();
    }

    synchronized void count(Receipt turn) {
        if (session.equals(turn.session())) {
            turn.calls().forEach(call -> byModel.merge(call.model(), Sum.of(call), Sum::plus));
        }
    }

    synchronized String cost() {
        return total().cost();
    }

    synchronized List<String> lines() {
        List<String> lines = new ArrayList<>(List.of("This chat and its children (" + session + ")"));
        byModel.forEach((model, sum) -> lines.add(sum.row(model)));
        lines.add(total().row("Total"));
        return lines;
    }

    private Sum total() {
        return byModel.values().stream().reduce(Sum.NONE, Sum::plus);
    }
}
