package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.store.SessionStore;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link SessionState} in the store, with the copy that this turn saw last. */
final class StoredState {
    private final SessionStore store;
    private final String key;
    private volatile @Nullable SessionState seen;

    StoredState(SessionStore store, String key) {
        this.store = store;
        this.key = key;
    }

    SessionState read() {
        SessionState memory = seen;
        return memory == null ? reread() : memory;
    }

    SessionState reread() {
        return saw(store.get(key));
    }

    SessionState update(UnaryOperator<SessionState> change) {
        return saw(store.update(key, Session.IDLE_LIFETIME, stored -> {
            SessionState changed = change.apply(SessionState.read(stored));
            return changed.equals(SessionState.EMPTY) ? null : changed.write();
        }));
    }

    void remove() {
        store.removeByPrefix(key);
    }

    private SessionState saw(@Nullable String stored) {
        SessionState memory = SessionState.read(stored);
        seen = memory;
        return memory;
    }
}
