package dev.turnout.routing.internal.store;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One turn's view of a store. If that fails, the turn says so once and goes on with an empty memory of its own. */
public final class FailOpenStore implements SessionStore {
    private final Consumer<String> changes;
    private volatile SessionStore store;

    public FailOpenStore(SessionStore store, Consumer<String> changes) {
        this.store = store;
        this.changes = changes;
    }

    @Override
    public Map<String, String> getAll(Collection<String> keys) {
        try {
            return store.getAll(keys);
        } catch (StoreException e) {
            return standIn().getAll(keys);
        }
    }

    @Override
    public void putAll(Map<String, String> entries, Duration lifetime) {
        try {
            store.putAll(entries, lifetime);
        } catch (StoreException e) {
            standIn().putAll(entries, lifetime);
        }
    }

    @Override
    public @Nullable String update(String key, Duration lifetime, Function<@Nullable String, @Nullable String> change) {
        try {
            return store.update(key, lifetime, change);
        } catch (StoreException e) {
            return standIn().update(key, lifetime, change);
        }
    }

    @Override
    public @Nullable String update(
            String key,
            @Nullable String likely,
            Duration lifetime,
            Function<@Nullable String, @Nullable String> change) {
        try {
            return store.update(key, likely, lifetime, change);
        } catch (StoreException e) {
            return standIn().update(key, lifetime, change);
        }
    }

    @Override
    public int removeByPrefix(String prefix) {
        try {
            return store.removeByPrefix(prefix);
        } catch (StoreException e) {
            return standIn().removeByPrefix(prefix);
        }
    }

    private SessionStore standIn() {
        changes.accept("the store is unavailable: this turn neither saw nor kept its session's state");
        store = new MemoryStore(InstantSource.system());
        return store;
    }

    @Override
    public boolean mayHold(String prefix) {
        try {
            return store.mayHold(prefix);
        } catch (StoreException e) {
            return standIn().mayHold(prefix);
        }
    }
}
