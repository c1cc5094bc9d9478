package dev.turnout.cli.internal.keys;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.engine.internal.allowance.Gauges;
import dev.turnout.engine.internal.allowance.UsageReport;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.ledger.internal.Window;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** Draws gauges on a terminal, a bar each. */
public record UsageBars(Ansi ansi, Instant now) {
    private static final int WIDTH = 20;
    private static final int YELLOW_ABOVE = 5_000;
    private static final int RED_ABOVE = 8_000;

    public String draw(UsageReport report) {
        if (report.keys().isEmpty() && report.plans().isEmpty()) {
            return "No key has an allowance, and no provider reports a plan with usage windows.";
        }
        return Stream.concat(
                        report.keys().stream().map(this::lines),
                        report.plans().stream().map(this::lines))
                .map(lines -> String.join(System.lineSeparator(), lines))
                .collect(Collectors.joining(System.lineSeparator().repeat(2)));
    }

    private List<String> lines(UsageReport.OfKey of) {
        KeyStatus standing = of.standing();
        List<String> lines = new ArrayList<>(List.of("Key " + of.key().name()));
        for (KeyStatus.Reading reading : standing.readings()) {
            KeyStatus.Balance balance = reading.balance();
            lines.add(bar(Gauges.of(reading, standing)) + "  " + TerminalText.dollars(balance.spent()) + " of "
                    + Dollars.exact(balance.limit())
                    + (balance.estimated().signum() > 0
                            ? " (" + TerminalText.dollars(balance.estimated()) + " estimated)"
                            : "")
                    + (balance.reserved().signum() > 0
                            ? ", " + TerminalText.dollars(balance.reserved()) + " reserved"
                            : ""));
        }
        if (standing.readings().stream()
                .noneMatch(reading -> reading.allowance().window() == Window.SESSION)) {
            of.key().allowances().stream()
                    .filter(allowance -> allowance.window() == Window.SESSION)
                    .forEach(allowance -> lines.add("  Each " + allowance.name() + " may spend "
                            + Dollars.exact(allowance.usd()) + "; --session ID shows one."));
        }
        lines.add(credit(standing.credit().left(), standing.keepGoing()));
        return lines;
    }

    private List<String> lines(UpstreamPlans.Plan plan) {
        UsageWindow window = plan.window();
        List<String> lines = new ArrayList<>();
        lines.add(TerminalText.inert("Provider " + plan.provider()
                + (plan.credential() == null ? "" : " (" + plan.credential() + ")")
                + (window.pausedReason() == null ? "" : ", paused: " + window.pausedReason())));
        window.gauges().forEach(gauge -> lines.add(bar(gauge).stripTrailing()));
        if (!UpstreamPlans.Plan.LATEST_LOGIN.equals(plan.credential())) {
            lines.add(credit(window.creditUsd(), window.keepGoing()));
        }
        return lines;
    }

    /** Figures round down, so that only a full gauge looks full. */
    private String bar(Gauge gauge) {
        int used = gauge.usedBp();
        int filled = used * WIDTH / Gauge.FULL;
        String colour = used > RED_ABOVE ? "red" : used > YELLOW_ABOVE ? "yellow" : "green";
        return "  %-22s [%s%s] %4s used  %-17s"
                .formatted(
                        TerminalText.inert(gauge.label()),
                        filled == 0 ? "" : ansi.string("@|" + colour + " " + "#".repeat(filled) + "|@"),
                        ".".repeat(WIDTH - filled),
                        used > 0 && used < 100 ? "<1%" : used / 100 + "%",
                        gauge.resetsAt() == null ? "" : "resets in " + Gauge.timeUntil(gauge.resetsAt(), now));
    }

    private static String credit(@Nullable BigDecimal usd, boolean keepGoing) {
        return "  " + (usd == null ? "" : "Credit: " + Dollars.exact(usd) + ". ") + "Keep going on credits: "
                + (keepGoing ? "on." : "off.");
    }
}
