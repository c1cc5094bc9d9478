package dev.turnout.engine.internal.call;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.turnout.engine.internal.config.Provider;
import java.util.random.RandomGenerator;

/** How each provider has been doing. A provider that a reload leaves unchanged keeps its standing. */
public final class Standings {
    private final LoadingCache<Provider, Standing> standings;

    public Standings(RandomGenerator random) {
        standings = Caffeine.newBuilder().maximumSize(10_000).build(provider -> new Standing(provider, random));
    }

    Standing of(Provider provider) {
        return standings.get(provider);
    }
}
