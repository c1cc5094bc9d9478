package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.Provider.PoolStrategy;
import dev.turnout.engine.internal.config.Secret;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A provider's keys. A key that was refused rests, for one model or for all. When every key rests, the one that is
 * due first is tried anyway: a refusal costs nothing, and the user may have topped the account up.
 */
final class KeyPool {
    private record Rest(Secret key, @Nullable String model) {}

    private final List<Secret> keys;
    private final PoolStrategy strategy;
    private final RandomGenerator random;
    private final Map<Rest, Instant> rests = new HashMap<>();
    private final Map<Secret, Long> uses = new HashMap<>();
    private long turn;

    KeyPool(List<Secret> keys, PoolStrategy strategy, RandomGenerator random) {
        this.keys = keys;
        this.strategy = strategy;
        this.random = random;
    }

    /** The key for a call's first attempt, or null if the provider has none. */
    @Nullable
    Secret first(String model, Instant now) {
        if (keys.size() < 2) {
            return keys.isEmpty() ? null : keys.getFirst();
        }
        Secret ready = next(model, now, Set.of());
        return ready != null ? ready : Collections.min(keys, Comparator.comparing(key -> due(key, model)));
    }

    /** A key that neither rests nor has been refused in this call. */
    synchronized @Nullable Secret next(String model, Instant now, Set<Secret> refused) {
        List<Secret> ready = keys.stream()
                .filter(key -> !refused.contains(key) && !due(key, model).isAfter(now))
                .toList();
        if (ready.isEmpty()) {
            return null;
        }
        Secret chosen = switch (strategy) {
            case FILL_FIRST -> ready.getFirst();
            case ROUND_ROBIN -> ready.get(Math.floorMod(turn++, ready.size()));
            case LEAST_USED -> Collections.min(ready, Comparator.comparing(key -> uses.getOrDefault(key, 0L)));
            case RANDOM -> ready.get(random.nextInt(ready.size()));
        };
        uses.merge(chosen, 1L, Long::sum);
        return chosen;
    }

    /** Rests a key for one model, or with null for all. */
    synchronized void rest(Secret key, @Nullable String model, Instant until) {
        rests.put(new Rest(key, model), until);
    }

    private synchronized Instant due(Secret key, String model) {
        Instant forAll = rests.getOrDefault(new Rest(key, null), Instant.MIN);
        Instant forModel = rests.getOrDefault(new Rest(key, model), Instant.MIN);
        return forAll.isAfter(forModel) ? forAll : forModel;
    }
}
