package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.internal.Digest;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every session that one process takes part in. */
public final class Sessions {
    final SessionStore store;
    final InstantSource clock;
    final Supplier<String> ids;

    /** The leases held here, by turn, so that the next turn is woken at once instead of polling the store. */
    final Map<String, CountDownLatch> localLeases = new ConcurrentHashMap<>();

    final SlowJudges slowJudges = new SlowJudges();

    public Sessions(SessionStore store, InstantSource clock, Supplier<String> ids) {
        this.store = store;
        this.clock = clock;
        this.ids = ids;
    }

    /** Forgets one caller's session on every route, and says whether there was any. */
    public boolean forget(String session, @Nullable String caller) {
        return store.removeByPrefix(prefix(session, caller)) > 0;
    }

    /** Forgets a session whoever it belongs to, and says whether there was any. */
    public boolean forget(String session) {
        return store.removeByPrefix(prefix(session)) > 0;
    }

    static String key(String session, @Nullable String caller, String route, @Nullable String agent) {
        return prefix(session, caller) + Digest.of(route, orEmpty(agent));
    }

    static String orEmpty(@Nullable String name) {
        return name == null ? "" : name;
    }

    private static String prefix(String session, @Nullable String caller) {
        return prefix(session) + Digest.of(orEmpty(caller));
    }

    private static String prefix(String session) {
        return "session:" + Digest.of(session);
    }
}
