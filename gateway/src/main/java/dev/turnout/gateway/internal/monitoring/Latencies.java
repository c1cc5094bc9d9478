package dev.turnout.gateway.internal.monitoring;

import dev.turnout.wire.internal.Json;
import java.time.Duration;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import tools.jackson.databind.node.ObjectNode;

/** A series of durations. Its percentiles are those of the latest ones, so that memory stays flat. */
final class Latencies {
    private static final int KEPT = 4096;

    private final DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    private final double[] latest = new double[KEPT];

    void add(Duration duration) {
        double millis = Millis.of(duration);
        latest[(int) (all.getCount() % KEPT)] = millis;
        all.accept(millis);
    }

    ObjectNode toJson() {
        double[] sorted = Arrays.copyOf(latest, Math.clamp(all.getCount(), 1, KEPT));
        Arrays.sort(sorted);
        boolean empty = all.getCount() == 0;
        return Json.object()
                .put("count", all.getCount())
                .put("total_ms", rounded(all.getSum()))
                .put("min_ms", empty ? 0 : rounded(all.getMin()))
                .put("max_ms", empty ? 0 : rounded(all.getMax()))
                .put("avg_ms", rounded(all.getAverage()))
                .put("p50_ms", rounded(sorted[sorted.length / 2]))
                .put("p99_ms", rounded(sorted[sorted.length * 99 / 100]));
    }

    private static double rounded(double millis) {
        return Rounding.fraction(millis, 1);
    }
}
