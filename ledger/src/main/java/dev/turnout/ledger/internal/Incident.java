package dev.turnout.ledger.internal;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Something in a receipt that a report gives the reason for. */
public enum Incident {
    /** A judge, a stage rule or an advisor found the cheap model in trouble. */
    ESCALATION(Sums.Count.ESCALATIONS),
    FALLBACK(Sums.Count.FALLBACKS),
    REFUSAL(Sums.Count.REFUSED),
    FAILURE(Sums.Count.FAILED),
    JUDGE_FAILURE(Sums.Count.JUDGE_FAILURES),
    REFUSED_TASK(Sums.Count.TASKS_REFUSED);

    private final Sums.Count count;

    Incident(Sums.Count count) {
        this.count = count;
    }

    public Sums.Count count() {
        return count;
    }

    /** A receipt's incidents, each with its reason. A task's receipt repeats its turns', which are left out. */
    public static Map<Incident, String> in(Receipt receipt) {
        Map<Incident, String> found = new EnumMap<>(Incident.class);
        String error = Objects.requireNonNullElse(receipt.error(), "no reason was recorded");
        if (ReceiptSums.isTask(receipt)) {
            return receipt.outcome() == Receipt.Result.REFUSED ? Map.of(REFUSED_TASK, error) : Map.of();
        }
        for (Decision decision : receipt.decisions()) {
            String source = Objects.requireNonNullElse(decision.source(), "");
            if (escalates(source, decision)) {
                found.putIfAbsent(ESCALATION, decision.reasoning());
            } else if (source.startsWith("fallback:")) {
                found.putIfAbsent(FALLBACK, decision.reasoning());
            } else if (source.startsWith("judge_failed") || source.startsWith("unparseable")) {
                found.putIfAbsent(JUDGE_FAILURE, decision.reasoning());
            }
        }
        if (receipt.fallbackActivated()) {
            found.putIfAbsent(FALLBACK, error);
        }
        if (receipt.outcome() == Receipt.Result.REFUSED) {
            found.put(REFUSAL, error);
        } else if (receipt.outcome() == Receipt.Result.FAILED) {
            found.put(FAILURE, error);
        }
        return found;
    }

    private static boolean escalates(String source, Decision decision) {
        return switch (source) {
            case "escalated", "override" -> true;
            case "dimensions" -> decision.scores().getOrDefault("score", 0.0) > 0;
            default -> source.startsWith("redo:");
        };
    }
}
