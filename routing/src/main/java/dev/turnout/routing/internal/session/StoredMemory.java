package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.store.SessionStore;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Memory} in the store, with the copy that this turn saw last. */
final class StoredMemory {
    private final SessionStore store;
    private final String key;
    private volatile @Nullable Memory seen;

    StoredMemory(SessionStore store, String key) {
        this.store = store;
        this.key = key;
    }

    Memory read() {
        Memory memory = seen;
        return memory == null ? reread() : memory;
    }

    Memory reread() {
        return saw(store.get(key));
    }

    Memory update(UnaryOperator<Memory> change) {
        return saw(store.update(key, Session.IDLE_LIFETIME, stored -> {
            Memory changed = change.apply(Memory.read(stored));
            return changed.equals(Memory.EMPTY) ? null : changed.write();
        }));
    }

    void remove() {
        store.removeByPrefix(key);
    }

    private Memory saw(@Nullable String stored) {
        Memory memory = Memory.read(stored);
        seen = memory;
        return memory;
    }
}
