package dev.turnout.routing.internal.price;

import dev.turnout.routing.State;
import dev.turnout.wire.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** What each model has cached of one conversation. It reprices turns on models that did not serve them. */
public record PromptCaches(Map<String, Entry> byModel) {
    public static final PromptCaches EMPTY = new PromptCaches(Map.of());
    public static final State.Key<PromptCaches> KEY = new State.Key<>("prompt caches", 1, PromptCaches.class, EMPTY);

    private static final Duration LIFETIME = Duration.ofMinutes(5);
    private static final Duration LONG_LIFETIME = Duration.ofHours(1);

    /** {@code latest} says that no other model has had a turn since. */
    public record Entry(long tokens, long millis, boolean latest) {}

    /** A turn's tokens on a model. Whatever was read from a cache, and this model has not seen lately, is written anew. */
    public Usage usageOn(String model, String servedBy, Usage real, Instant time) {
        Entry own = byModel.get(model);
        if (own == null ? byModel.isEmpty() && model.equals(servedBy) : own.latest()) {
            return real;
        }
        boolean longLived = real.cacheWrite1h() > 0;
        long cached =
                own != null && time.toEpochMilli() - own.millis() < (longLived ? LONG_LIFETIME : LIFETIME).toMillis()
                        ? own.tokens()
                        : 0;
        long lost = Math.max(0, real.cacheRead() - cached);
        return new Usage(
                real.input(),
                real.cacheRead() - lost,
                real.cacheWrite() + (longLived ? 0 : lost),
                real.cacheWrite1h() + (longLived ? lost : 0),
                real.output(),
                real.reasoning());
    }

    public PromptCaches after(String model, Usage usage, Instant time) {
        Map<String, Entry> next = new HashMap<>();
        byModel.forEach((name, entry) -> next.put(name, new Entry(entry.tokens(), entry.millis(), false)));
        next.put(model, new Entry(usage.prompt(), time.toEpochMilli(), true));
        return new PromptCaches(next);
    }
}
