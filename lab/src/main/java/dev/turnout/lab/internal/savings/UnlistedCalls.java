package dev.turnout.lab.internal.savings;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Finds what sessions were billed beyond the replies in their transcripts. Where forks diverge only the longest one's
 * total is used, so this may fall short and is never too much.
 */
final class UnlistedCalls {
    private final Map<String, Map<String, Usage>> listedBySession = new HashMap<>();
    private final Map<String, Set<String>> sessionsByLineage = new HashMap<>();
    private final Map<String, SessionTotal> totalsByLineage = new TreeMap<>();

    void listed(BilledCall call) {
        listedBySession
                .computeIfAbsent(call.session(), unused -> new HashMap<>())
                .merge(call.model(), call.usage(), (a, b) -> combine(a, b, Long::sum));
    }

    void total(String session, SessionTotal total) {
        sessionsByLineage
                .computeIfAbsent(total.lineage(), unused -> new HashSet<>())
                .add(session);
        totalsByLineage.merge(
                total.lineage(), total, BinaryOperator.maxBy(Comparator.comparingLong(SessionTotal::tokens)));
    }

    List<BilledCall> calls() {
        List<BilledCall> calls = new ArrayList<>();
        for (SessionTotal total : totalsByLineage.values()) {
            Map<String, Usage> listed = new HashMap<>();
            for (String session : sessionsByLineage.getOrDefault(total.lineage(), Set.of())) {
                listedBySession
                        .getOrDefault(session, Map.of())
                        .forEach((model, usage) -> listed.merge(model, usage, (a, b) -> combine(a, b, Long::sum)));
            }
            // A model that has two names would be counted twice.
            if (total.byModel().keySet().containsAll(listed.keySet())) {
                total.byModel().forEach((model, billed) -> {
                    Usage rest =
                            combine(billed, listed.getOrDefault(model, Usage.of(0, 0)), (a, b) -> Math.max(0, a - b));
                    if (rest.prompt() + rest.output() > 0) {
                        calls.add(new BilledCall(
                                List.of(),
                                null,
                                "",
                                total.time(),
                                model,
                                ServiceTiers.NORMAL,
                                rest,
                                0,
                                total.project(),
                                false,
                                false));
                    }
                });
            }
        }
        return calls;
    }

    private static Usage combine(Usage a, Usage b, LongBinaryOperator each) {
        return new Usage(
                each.applyAsLong(a.input(), b.input()),
                each.applyAsLong(a.cacheRead(), b.cacheRead()),
                each.applyAsLong(a.cacheWrite(), b.cacheWrite()),
                each.applyAsLong(a.cacheWrite1h(), b.cacheWrite1h()),
                each.applyAsLong(a.output(), b.output()),
                each.applyAsLong(a.reasoning(), b.reasoning()));
    }
}
