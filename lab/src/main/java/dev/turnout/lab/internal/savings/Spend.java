package dev.turnout.lab.internal.savings;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Some calls, added up. */
final class Spend {
    long calls;
    long unpriced;
    Usage usage = Usage.of(0, 0);
    BigDecimal known = BigDecimal.ZERO;

    void add(Usage more, @Nullable BigDecimal cost, int newCalls) {
        calls += newCalls;
        unpriced += cost == null ? newCalls : 0;
        known = cost == null ? known : known.add(cost);
        usage = new Usage(
                usage.input() + more.input(),
                usage.cacheRead() + more.cacheRead(),
                usage.cacheWrite() + more.cacheWrite(),
                usage.cacheWrite1h() + more.cacheWrite1h(),
                usage.output() + more.output(),
                usage.reasoning() + more.reasoning());
    }

    @Nullable
    Double cacheShare() {
        return usage.prompt() == 0 ? null : (double) usage.cacheRead() / usage.prompt();
    }

    String inWords() {
        return unpriced == 0
                ? Figures.dollars(known)
                : unpriced == calls ? "no price" : "at least " + Figures.dollars(known);
    }

    ObjectNode json() {
        ObjectNode json = Json.object()
                .put("calls", calls)
                .put("unpriced_calls", unpriced)
                .put("cost_usd", unpriced == 0 ? known.stripTrailingZeros() : null)
                .put("known_cost_usd", known.stripTrailingZeros())
                .put("cache_share", cacheShare());
        json.putObject("usage")
                .put("input", usage.input())
                .put("cache_read", usage.cacheRead())
                .put("cache_write", usage.cacheWrite())
                .put("cache_write_1h", usage.cacheWrite1h())
                .put("output", usage.output())
                .put("reasoning", usage.reasoning());
        return json;
    }
}
