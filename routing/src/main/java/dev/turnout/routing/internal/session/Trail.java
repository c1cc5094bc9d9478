package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.store.SessionStore;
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
final class Trail {
    private static final int MAX_SESSIONS_AT_A_MARK = 256;

    /** A session that stopped at a mark, and the digest of the request that continued it. */
    record Visit(String session, @Nullable String next) {}

    private final SessionStore store;
    private final String scope;

    Trail(SessionStore store, String scope) {
        this.store = store;
        this.scope = scope;
    }

    /** The session that this history continues. */
    Optional<String> follow(History history) {
        return marks(history).stream()
                .flatMap(mark -> claim(mark, history.whole()).stream())
                .findFirst();
    }

    /** Records that a session stopped at the end of this history. */
    void leave(History history, String session) {
        for (String mark : marks(history)) {
            store.update(mark, Session.IDLE_LIFETIME, stored -> {
                List<Visit> visits = read(stored);
                visits.removeIf(visit -> visit.session().equals(session));
                visits.addFirst(new Visit(session, null));
                return Json.MAPPER.writeValueAsString(
                        visits.stream().limit(MAX_SESSIONS_AT_A_MARK).toList());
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
            List<Visit> visits = read(stored);
            Visit chosen = Stream.concat(
                            visits.stream().filter(visit -> visit.next() == null),
                            visits.stream().filter(visit -> next.equals(visit.next())))
                    .findFirst()
                    .orElse(visits.getFirst());
            visits.set(visits.indexOf(chosen), new Visit(chosen.session(), next));
            claimed.set(chosen.session());
            return Json.MAPPER.writeValueAsString(visits);
        });
        return Optional.ofNullable(claimed.get());
    }

    private List<String> marks(History history) {
        List<String> marks = new ArrayList<>();
        if (history.answered() != null) {
            marks.add("mark:" + Digest.of(scope, history.answered()));
        }
        if (!history.lastCalls().isEmpty()) {
            marks.add("mark:" + Digest.of(scope, history.lastCalls().getLast()));
        }
        return marks;
    }

    private static List<Visit> read(@Nullable String stored) {
        return new ArrayList<>(stored == null ? List.of() : List.of(Json.MAPPER.readValue(stored, Visit[].class)));
    }
}
