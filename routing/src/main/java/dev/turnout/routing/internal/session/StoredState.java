package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.store.SessionStore;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link SessionState} in the store, with the copy that this turn saw last. */
final class StoredState {
    private record Copy(@Nullable String text, SessionState state) {}

    private final SessionStore store;
    private final String key;
    private volatile @Nullable Copy seen;

    StoredState(SessionStore store, String key) {
        this.store = store;
        this.key = key;
    }

    SessionState read() {
        Copy copy = seen;
        return copy == null ? reread() : copy.state();
    }

    SessionState reread() {
        return saw(store.get(key));
    }

    SessionState update(UnaryOperator<SessionState> change) {
        Copy last = seen;
        return saw(store.update(key, last == null ? null : last.text(), Session.IDLE_LIFETIME, stored -> {
            SessionState changed = change.apply(parse(stored, last));
            String text = changed.equals(SessionState.EMPTY) ? null : changed.write();
            seen = new Copy(text, changed);
            return text;
        }));
    }

    void remove() {
        store.removeByPrefix(key);
    }

    private SessionState saw(@Nullable String stored) {
        SessionState state = parse(stored, seen);
        seen = new Copy(stored, state);
        return state;
    }

    private static SessionState parse(@Nullable String stored, @Nullable Copy known) {
        return known != null && Objects.equals(known.text(), stored) ? known.state() : SessionState.read(stored);
    }
}
