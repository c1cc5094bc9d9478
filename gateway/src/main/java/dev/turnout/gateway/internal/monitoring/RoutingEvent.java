package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.routing.internal.turn.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Something that a strategy did and that is counted, read from the sources of a receipt's decisions. */
public sealed interface RoutingEvent {
    /** The stage router's scores. The last four are its dimensions. */
    List<String> SCORES =
            List.of("probability", "confidence", "severity", "spinning", "exploring", "production_intensity");

    /** The stage router chose a model by this rule, with every one of {@link #SCORES}. */
    record Staged(String source, String model, Map<String, Double> scores) implements RoutingEvent {}

    /** The advisor gave a verdict. */
    record Reviewed(String verdict, String trigger) implements RoutingEvent {}

    /** The advisor sent back a turn that had used these tokens. */
    record SentBack(TokenCounts tokens) implements RoutingEvent {}

    record AdvisorFailed(String reason) implements RoutingEvent {}

    record JudgeFailed(String model, String reason) implements RoutingEvent {}

    record FellBack(String reason) implements RoutingEvent {}

    static List<RoutingEvent> of(FinishedTurn report) {
        List<RoutingEvent> steps = new ArrayList<>();
        for (Decision decision : report.receipt().decisions()) {
            String source = Objects.requireNonNullElse(decision.source(), "");
            int colon = source.indexOf(':');
            if (colon > 0) {
                steps.addAll(of(source.substring(0, colon), source.substring(colon + 1), report));
            } else if (!source.isEmpty() && decision.scores().keySet().containsAll(SCORES)) {
                steps.add(new Staged(source, modelNamed(decision.selectedModel(), report.route()), decision.scores()));
            }
        }
        return steps;
    }

    private static List<RoutingEvent> of(String kind, String detail, FinishedTurn report) {
        return switch (kind) {
            case "fallback" -> List.of(new FellBack(detail));
            case "approve", "unparseable" -> List.of(new Reviewed(kind, detail));
            case "redo" ->
                List.of(
                        new Reviewed(kind, detail),
                        new SentBack(last(Receipt.Purpose.DISCARDED, report)
                                .map(TokenCounts::of)
                                .orElse(TokenCounts.NONE)));
            case "judge_failed" ->
                List.of(
                        Algorithm.of(report.route()).equals(Algorithm.ADVISOR_GATE)
                                ? new AdvisorFailed(detail)
                                : new JudgeFailed(judge(report), detail));
            default -> List.of();
        };
    }

    /** A judge that is cooling down fails without an attempt. */
    private static String judge(FinishedTurn report) {
        return last(Receipt.Purpose.JUDGE, report)
                .map(Receipt.Attempt::model)
                .or(() -> report.route().consulted().stream().map(Target::model).findFirst())
                .orElse("");
    }

    private static Optional<Receipt.Attempt> last(Receipt.Purpose purpose, FinishedTurn report) {
        return report.receipt().calls().reversed().stream()
                .filter(attempt -> attempt.purpose() == purpose)
                .findFirst();
    }

    private static String modelNamed(String name, Route route) {
        return route.targets().stream()
                .filter(target -> target.name().equals(name))
                .map(Target::model)
                .findFirst()
                .orElse(name);
    }
}
