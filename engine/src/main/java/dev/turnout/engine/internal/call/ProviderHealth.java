package dev.turnout.engine.internal.call;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.wire.internal.request.OptionalSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One provider's keys, its models' cooldowns and its retry budget, as this process has seen them. */
final class ProviderHealth {
    /** The budget starts at a hundred retries and earns one for every five calls, so an outage is not multiplied. */
    private static final int CALLS_PER_RETRY = 5;

    private static final int FULL_BUDGET = 100 * CALLS_PER_RETRY;

    /**
     * A time during which a model is left alone.
     *
     * @param worthWaiting the provider named the time itself, so a call that may retry waits instead of failing
     * @param why the failure that began it
     */
    record Cooldown(Instant until, boolean worthWaiting, String why) {}

    private record Refusal(String model, OptionalSettings.Setting setting) {}

    private final Cache<Refusal, Boolean> refusals = Caffeine.newBuilder()
            .maximumSize(256)
            .expireAfterWrite(Duration.ofDays(1))
            .build();
    private final KeyPool keys;
    private final Map<String, Cooldown> cooldowns = new ConcurrentHashMap<>();
    private final AtomicInteger budget = new AtomicInteger(FULL_BUDGET);

    ProviderHealth(Provider provider, RandomGenerator random) {
        keys = new KeyPool(provider.keys(), provider.poolStrategy(), random);
    }

    KeyPool keys() {
        return keys;
    }

    @Nullable
    Cooldown cooldown(String model, Instant now) {
        Cooldown cooldown = cooldowns.get(model);
        return cooldown != null && cooldown.until().isAfter(now) ? cooldown : null;
    }

    void cool(String model, Cooldown cooldown) {
        cooldowns.merge(model, cooldown, (old, added) -> old.until().isAfter(added.until()) ? old : added);
    }

    /** The settings that a model has refused, and answered without. */
    Set<OptionalSettings.Setting> refusedBy(String model) {
        return refusals.asMap().keySet().stream()
                .filter(refusal -> refusal.model.equals(model))
                .map(Refusal::setting)
                .collect(Collectors.toSet());
    }

    void rememberRefusal(String model, OptionalSettings.Setting setting) {
        refusals.put(new Refusal(model, setting), true);
    }

    void earnRetry() {
        budget.updateAndGet(left -> Math.min(FULL_BUDGET, left + 1));
    }

    boolean spendRetry() {
        return budget.getAndUpdate(left -> left >= CALLS_PER_RETRY ? left - CALLS_PER_RETRY : left) >= CALLS_PER_RETRY;
    }
}
