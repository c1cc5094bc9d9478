package dev.turnout.routing.internal.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A store for one process, which forgets everything when that ends. */
public final class MemoryStore implements SessionStore {
    private static final long MAX_CHARS = 32L << 20;
    private static final int ENTRY_OVERHEAD = 150;

    private record Entry(String value, Duration lifetime) {}

    private final Cache<String, Entry> entries;

    public MemoryStore(InstantSource clock) {
        entries = Caffeine.newBuilder()
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .maximumWeight(MAX_CHARS)
                .weigher((String key, Entry entry) ->
                        ENTRY_OVERHEAD + key.length() + entry.value().length())
                .expireAfter(Expiry.writing((String key, Entry entry) -> entry.lifetime()))
                .build();
    }

    @Override
    public Map<String, String> getAll(Collection<String> keys) {
        Map<String, String> found = new HashMap<>();
        entries.getAllPresent(keys).forEach((key, entry) -> found.put(key, entry.value()));
        return found;
    }

    @Override
    public void putAll(Map<String, String> values, Duration lifetime) {
        values.forEach((key, value) -> entries.put(key, new Entry(value, lifetime)));
    }

    @Override
    public @Nullable String update(String key, Duration lifetime, Function<@Nullable String, @Nullable String> change) {
        Entry updated = entries.asMap().compute(key, (unused, old) -> {
            String value = change.apply(old == null ? null : old.value());
            return value == null ? null : new Entry(value, lifetime);
        });
        return updated == null ? null : updated.value();
    }

    @Override
    public int removeByPrefix(String prefix) {
        List<String> keys = entries.asMap().keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .toList();
        entries.invalidateAll(keys);
        return keys.size();
    }
}
