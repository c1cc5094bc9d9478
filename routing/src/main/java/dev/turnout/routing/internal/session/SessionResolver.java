package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the session of a request that names none.
 *
 * <p>Each answer leaves a mark under the digest of its history, and another under its last tool call for clients
 * that summarise. Conversations can be identical up to a mark, so a mark lists every session that stopped there and
 * hands each to one continuation. A continuation that finds none left is a retry or a branch, and joins the session
 * that took the same step, or else the latest.
 */
final class SessionResolver {
    private static final int MAX_SESSIONS_AT_A_MARK = 256;

    /** A session that stopped at a mark, and the digest of the request that continued it. */
    record Stop(String session, @Nullable String next) {}

    private final SessionStore store;
    private final String scope;

    SessionResolver(SessionStore store, String scope) {
        this.store = store;
        this.scope = scope;
    }

    /** The session that this history continues. */
    Optional<String> follow(HistoryDigest history) {
        return marks(history).stream()
                .flatMap(mark -> claim(mark, history.whole()).stream())
                .findFirst();
    }

    /** Records that a session stopped at the end of this history. */
    void leave(HistoryDigest history, String session) {
        for (String mark : marks(history)) {
            store.update(mark, Session.IDLE_LIFETIME, stored -> {
                List<Stop> stops = read(stored);
                stops.removeIf(stop -> stop.session().equals(session));
                stops.addFirst(new Stop(session, null));
                return Json.MAPPER.writeValueAsString(
                        stops.stream().limit(MAX_SESSIONS_AT_A_MARK).toList());
            });
        }
    }

    private Optional<String> claim(String mark, String next) {
        AtomicReference<@Nullable String> claimed = new AtomicReference<>();
        store.update(mark, Session.IDLE_LIFETIME, stored -> {
            if (stored == null) {
                claimed.set(null);
                return null;
            }
            List<Stop> stops = read(stored);
            Stop chosen = Stream.concat(
                            stops.stream().filter(stop -> stop.next() == null),
                            stops.stream().filter(stop -> next.equals(stop.next())))
                    .findFirst()
                    .orElse(stops.getFirst());
            stops.set(stops.indexOf(chosen), new Stop(chosen.session(), next));
            claimed.set(chosen.session());
            return Json.MAPPER.writeValueAsString(stops);
        });
        return Optional.ofNullable(claimed.get());
    }

    private List<String> marks(HistoryDigest history) {
        List<String> marks = new ArrayList<>();
        if (history.answered() != null) {
            marks.add("mark:" + Digest.of(scope, history.answered()));
        }
        if (!history.lastCalls().isEmpty()) {
            marks.add("mark:" + Digest.of(scope, history.lastCalls().getLast()));
        }
        return marks;
    }

    private static List<Stop> read(@Nullable String stored) {
        return new ArrayList<>(stored == null ? List.of() : List.of(Json.MAPPER.readValue(stored, Stop[].class)));
    }
}
