package dev.turnout.engine.internal.plan;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How much of one limit is used.
 *
 * @param topTier whether it limits top-tier models alone
 * @param usedBp in hundredths of a percent
 */
public record Gauge(
        String id,
        boolean topTier,
        String label,
        int usedBp,
        @Nullable Instant resetsAt) {
    public static final int FULL = 10_000;

    private static final Duration FURTHEST_RESET = Duration.ofDays(366);
    private static final int MOST_GAUGES = 32;
    private static final int LONGEST_NAME = 80;

    private static final Map<String, String> TITLES =
            Map.of("day", "Today", "week", "This week", "month", "This month", "top_tier", "Top-tier models");

    /** A provider's list, in its order and without bad entries. It is void unless one gauge covers all models. */
    static List<Gauge> read(JsonNode list, Instant now) {
        List<Gauge> gauges = new ArrayList<>();
        for (JsonNode entry : list.isArray() ? list : List.<JsonNode>of()) {
            String id = name(entry.path("id"), "");
            String scope = name(entry.path("scope"), "");
            JsonNode used = entry.path("used_bp");
            if (gauges.size() < MOST_GAUGES
                    && !id.isEmpty()
                    && (scope.equals("all") || scope.equals("top_tier"))
                    && used.isInt()
                    && used.intValue() >= 0
                    && used.intValue() <= FULL
                    && gauges.stream().noneMatch(earlier -> earlier.id.equals(id))) {
                String label = name(entry.path("label"), TITLES.getOrDefault(id, id));
                gauges.add(new Gauge(id, scope.equals("top_tier"), label, used.intValue(), reset(entry, now)));
            }
        }
        return gauges.stream().allMatch(Gauge::topTier) ? List.of() : List.copyOf(gauges);
    }

    public boolean full() {
        return usedBp == FULL;
    }

    public ObjectNode json() {
        return Json.object()
                .put("id", id)
                .put("scope", topTier ? "top_tier" : "all")
                .put("label", label)
                .put("used_bp", usedBp)
                .put("resets_at_ms", resetsAt == null ? null : Long.valueOf(resetsAt.toEpochMilli()));
    }

    /** Such as {@code 2d 3h}, rounded up to the minute. */
    public static String timeUntil(Instant reset, Instant now) {
        long minutes = Math.ceilDiv(Math.max(0, Duration.between(now, reset).toMillis()), 60_000);
        Duration left = Duration.ofMinutes(minutes);
        if (left.toDays() > 0) {
            return left.toDays() + "d " + left.toHoursPart() + "h";
        }
        return (left.toHours() > 0 ? left.toHours() + "h " : "") + left.toMinutesPart() + "m";
    }

    /** Such as {@code resets at 2026-10-23T00:00:00Z (in 14h 30m)}. */
    public static String resets(Instant reset, Instant now) {
        return "resets at " + reset.truncatedTo(ChronoUnit.SECONDS) + " (in " + timeUntil(reset, now) + ")";
    }

    static String name(JsonNode node, String otherwise) {
        String text = node.stringValue("").strip();
        return text.isEmpty() ? otherwise : Texts.start(text, LONGEST_NAME);
    }

    private static @Nullable Instant reset(JsonNode entry, Instant now) {
        long millis = entry.path("resets_at_ms").longValue(0);
        return millis > 0 && millis <= now.plus(FURTHEST_RESET).toEpochMilli() ? Instant.ofEpochMilli(millis) : null;
    }
}
