package dev.turnout.gateway.internal.ui;

import dev.turnout.ledger.internal.Sums;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The latest turns of a conversation, oldest first, and the totals of all of it.
 *
 * @param shown how many of the last turns are shown. Any before them only tell what the first one switched from
 * @param unpriced whether any call's cost is unknown, so that every sum is a lower bound
 */
record SessionTimeline(List<Receipt> turns, int shown, long count, BigDecimal cost, boolean unpriced) {
    static SessionTimeline whole(List<Receipt> turns) {
        return new SessionTimeline(
                turns,
                turns.size(),
                turns.size(),
                cost(turns),
                turns.stream().anyMatch(turn -> turn.costUsd() == null));
    }

    static SessionTimeline endOf(Sums totals, List<Receipt> turns, int most) {
        return new SessionTimeline(
                turns,
                Math.min(most, turns.size()),
                totals.count(Sums.Count.TURNS),
                totals.usd(Sums.Money.COST),
                totals.count(Sums.Count.UNPRICED_CALLS) > 0);
    }

    ObjectNode json(String session, @Nullable String key, Predicate<Receipt> resetAfter) {
        ObjectNode json = Json.object()
                .put("session", session)
                .put("key", key)
                .put("turn_count", count)
                .put("known_cost_usd", cost)
                .put("unpriced", unpriced);
        ArrayNode list = json.putArray("turns");
        Map<String, Receipt> lastAnswers = new HashMap<>();
        BigDecimal running = cost.subtract(cost(turns));
        for (int i = 0; i < turns.size(); i++) {
            Receipt turn = turns.get(i);
            running = running.add(turn.knownCostUsd());
            Receipt before = turn.outcome() == Receipt.Result.ANSWERED
                    ? lastAnswers.put(Objects.requireNonNullElse(turn.agent(), ""), turn)
                    : null;
            if (i >= turns.size() - shown) {
                ObjectNode entry = ReceiptEndpoints.row(turn)
                        .put("reset_after", resetAfter.test(turn))
                        .put("number", count - turns.size() + i + 1)
                        .put("running_usd", running);
                if (before != null && moved(before, turn)) {
                    entry.set("switch", change(before, turn));
                }
                list.add(entry);
            }
        }
        return json;
    }

    /** Two targets may name one model at different providers, which share no cache. */
    private static boolean moved(Receipt before, Receipt turn) {
        return !Objects.equals(before.model(), turn.model()) || !Objects.equals(before.provider(), turn.provider());
    }

    /** What the old model had cached of this prompt and the new one had not. Null where a usage is unknown. */
    private static ObjectNode change(Receipt before, Receipt turn) {
        Usage old = answer(before).map(Receipt.Attempt::usage).orElse(null);
        Usage now = answer(turn).map(Receipt.Attempt::usage).orElse(null);
        Long lost = null;
        if (old != null && now != null) {
            boolean caching = old.prompt() > old.input();
            lost = caching ? Math.max(0, Math.min(old.prompt(), now.prompt()) - now.cacheRead()) : 0;
        }
        return Json.object().put("from", before.model()).put("cache_lost_tokens", lost);
    }

    private static Optional<Receipt.Attempt> answer(Receipt turn) {
        return turn.calls().stream()
                .filter(call -> call.purpose() == Receipt.Purpose.ANSWER)
                .findFirst();
    }

    private static BigDecimal cost(List<Receipt> turns) {
        return turns.stream().map(Receipt::knownCostUsd).reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
