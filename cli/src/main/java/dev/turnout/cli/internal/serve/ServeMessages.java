package dev.turnout.cli.internal.serve;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.FinishedTurn;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@code serve} prints. */
final class ServeMessages {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault());

    private ServeMessages() {}

    /** The routes, who will see conversation text, and what will be missing from receipts. */
    static List<String> of(RoutesConfig config) {
        List<String> lines = new ArrayList<>();
        Map<PricedTarget, Boolean> judges = new LinkedHashMap<>();
        for (RouteConfig routeConfig : config.routes().all()) {
            lines.add("Route %s: %s %s"
                    .formatted(
                            routeConfig.id(),
                            routeConfig.route().backend(),
                            routeConfig.route().targets()));
            routeConfig
                    .everyTarget()
                    .forEach(target ->
                            judges.merge(target, routeConfig.route().consulted().contains(target), Boolean::logicalOr));
        }
        Map<String, List<String>> vendors = new LinkedHashMap<>();
        judges.forEach((target, judge) -> vendors.computeIfAbsent(target.vendor(), unused -> new ArrayList<>())
                .add(target.name() + " (" + target.model() + (judge ? ", as judge)" : ")")));
        if (config.fallbackClient() != null) {
            vendors.computeIfAbsent(config.fallbackClient().vendor(), unused -> new ArrayList<>())
                    .add("fallback_client (every other path)");
        }
        lines.add(vendors.isEmpty() ? "Conversation text goes to no vendor." : "Conversation text goes to:");
        vendors.forEach((vendor, targets) -> lines.add("  " + vendor + ": " + String.join(", ", targets)));
        judges.keySet().stream()
                .filter(target -> target.price().isEmpty())
                .forEach(target ->
                        lines.add("No price is known for " + target.model() + ", so its cost is null unless its"
                                + " provider reports one. Add price = { input = ..., output = ... } to target "
                                + target.name() + "."));
        return lines;
    }

    /** One line for a turn. */
    static String of(FinishedTurn report) {
        Receipt receipt = report.receipt();
        String result = receipt.outcome() == Receipt.Result.ANSWERED
                ? ""
                : " " + receipt.outcome().name().toUpperCase(Locale.ROOT) + " " + receipt.error();
        return TerminalText.inert("%s %s -> %s%s%s  %s  %d ms  %s  [%s%s]"
                .formatted(
                        TIME.format(receipt.time()),
                        receipt.routeId(),
                        receipt.label() == null ? "no model" : receipt.label() + " (" + receipt.model() + ")",
                        receipt.fallbackActivated() ? " FALLBACK" : "",
                        result,
                        TerminalText.dollars(receipt.costUsd()),
                        report.total().toMillis(),
                        receipt.decisions().stream().map(Decision::reasoning).collect(Collectors.joining("; ")),
                        receipt.session() == null ? "" : receipt.session() + " ",
                        receipt.id()));
    }
}
