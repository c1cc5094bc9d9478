package dev.turnout.routing.internal.store;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Expiring text under text keys, shared by every replica: session state, the marks that find a session, reasoning
 * provenance and stored responses. It is bounded in size, and entries expire even if never read again.
 *
 * <p>Calls may block. A write is visible to every replica when it returns. A store that is down throws
 * {@link StoreException} promptly.
 */
public interface SessionStore {
    /** The live entries among these keys. */
    Map<String, String> getAll(Collection<String> keys);

    default @Nullable String get(String key) {
        return getAll(List.of(key)).get(key);
    }

    void putAll(Map<String, String> entries, Duration lifetime);

    /**
     * Replaces a value atomically, renews its lifetime and returns it. Null stands for no entry, on both sides. The
     * function may run more than once.
     */
    @Nullable
    String update(String key, Duration lifetime, Function<@Nullable String, @Nullable String> change);

    /** The same, given the value that the caller saw last, which may save reading it. */
    default @Nullable String update(
            String key,
            @Nullable String likely,
            Duration lifetime,
            Function<@Nullable String, @Nullable String> change) {
        return update(key, lifetime, change);
    }

    /** False only if no key starts with this. */
    default boolean mayHold(String prefix) {
        return true;
    }

    /** Removes the entries whose keys start with this, and says how many live ones there were. */
    int removeByPrefix(String prefix);
}
