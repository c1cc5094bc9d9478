package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reply that a request without a session's name continues.
 *
 * <p>Each answer leaves a {@link Stop} under the digest of its whole history. Conversations can be identical that far,
 * so a digest lists every stop there, and hands each to one continuation. A second entry, under the history's outline,
 * leads to that digest from a request whose client has changed its prompt or shortened its history.
 */
final class SessionResolver {
    private static final int MOST_AT_A_KEY = 256;

    /**
     * Where a session stood after one of its replies.
     *
     * @param next the digest of the request that has continued it
     * @param state null if an earlier release wrote this
     */
    record Stop(
            String session, @Nullable String next, @Nullable SessionState state) {
        Stop withNext(@Nullable String request) {
            return new Stop(session, request, state);
        }
    }

    /** A stop as it was before this request claimed it, and the digest under which it is stored. */
    record Found(String history, Stop stop) {}

    record Lead(String history, HistoryOutline outline) {}

    private final SessionStore store;
    private final String scope;

    SessionResolver(SessionStore store, String scope) {
        this.store = store;
        this.scope = scope;
    }

    /** The stop that a history continues. A request without tools, such as one for a title, leaves that of an agent unclaimed. */
    Optional<Found> follow(HistoryDigest history, boolean hasTools) {
        String exact = history.answered();
        if (exact == null) {
            return Optional.empty();
        }
        return claim(exact, history.whole(), hasTools)
                .or(() -> likeliest(history.outline()).flatMap(known -> claim(known, history.whole(), hasTools)));
    }

    /** Records that a session stopped at the end of this history. */
    void leave(HistoryDigest history, Stop stop) {
        changeStops(history.whole(), stops -> {
            stops.removeIf(other -> other.session().equals(stop.session()));
            stops.addFirst(stop);
        });
        Lead lead = new Lead(history.whole(), history.outline());
        change(leadsKey(history.outline()), Lead[].class, leads -> {
            leads.remove(lead);
            leads.addFirst(lead);
        });
    }

    /** Changes the stop that a session left at a history. */
    void update(String history, String session, UnaryOperator<Stop> change) {
        changeStops(
                history, stops -> stops.replaceAll(stop -> stop.session().equals(session) ? change.apply(stop) : stop));
    }

    Stop reread(Found found) {
        return read(store.get(stopsKey(found.history())), Stop[].class).stream()
                .filter(stop -> stop.session().equals(found.stop().session()))
                .findFirst()
                .orElse(found.stop());
    }

    /** Among histories that fit equally well, one that is still waiting for its continuation. If several are, none can be told for sure. */
    private Optional<String> likeliest(HistoryOutline outline) {
        List<Lead> leads = read(store.get(leadsKey(outline)), Lead[].class);
        int best = leads.stream()
                .mapToInt(lead -> outline.likeness(lead.outline()))
                .max()
                .orElse(0);
        List<Lead> fitting = leads.stream()
                .filter(lead -> best > 0 && outline.likeness(lead.outline()) == best)
                .toList();
        if (fitting.size() < 2) {
            return fitting.stream().map(Lead::history).findFirst();
        }
        Map<String, String> stored = store.getAll(
                fitting.stream().map(lead -> stopsKey(lead.history())).toList());
        List<Lead> waiting = fitting.stream()
                .filter(lead -> read(stored.get(stopsKey(lead.history())), Stop[].class).stream()
                        .anyMatch(stop -> stop.next() == null))
                .toList();
        List<Lead> candidates = waiting.isEmpty() ? fitting : waiting;
        return candidates.stream().map(Lead::outline).distinct().count() == 1
                ? Optional.of(candidates.getFirst().history())
                : Optional.empty();
    }

    private Optional<Found> claim(String history, String request, boolean hasTools) {
        AtomicReference<@Nullable Stop> chosen = new AtomicReference<>();
        changeStops(history, stops -> {
            Stop stop = Stream.of(
                            stops.stream().filter(each -> each.next() == null),
                            stops.stream().filter(each -> request.equals(each.next())),
                            stops.stream())
                    .flatMap(some -> some)
                    .findFirst()
                    .orElse(null);
            chosen.set(stop);
            if (stop != null
                    && stop.next() == null
                    && (hasTools || stop.state() == null || !stop.state().sentTools())) {
                stops.set(stops.indexOf(stop), stop.withNext(request));
            }
        });
        return Optional.ofNullable(chosen.get()).map(stop -> new Found(history, stop));
    }

    private void changeStops(String history, Consumer<List<Stop>> change) {
        change(stopsKey(history), Stop[].class, change);
    }

    private <T> void change(String key, Class<T[]> type, Consumer<List<T>> change) {
        store.update(key, Session.IDLE_LIFETIME, stored -> {
            List<T> entries = read(stored, type);
            change.accept(entries);
            return entries.isEmpty()
                    ? null
                    : Json.MAPPER.writeValueAsString(entries.subList(0, Math.min(entries.size(), MOST_AT_A_KEY)));
        });
    }

    private String stopsKey(String history) {
        return "mark:" + Digest.of(scope, history);
    }

    private String leadsKey(HistoryOutline outline) {
        return "lead:" + Digest.of(scope, outline.key());
    }

    private static <T> List<T> read(@Nullable String stored, Class<T[]> type) {
        return new ArrayList<>(stored == null ? List.of() : List.of(Json.MAPPER.readValue(stored, type)));
    }
}
