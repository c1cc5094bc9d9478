package dev.turnout.routing.internal.session;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.turnout.routing.State;
import dev.turnout.routing.Turn;
import dev.turnout.wire.internal.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/**
 * All that is stored for one caller, route, session and agent.
 *
 * @param leases for each turn whose later work is running, when that work counts as lost, in epoch milliseconds
 * @param answered the digest of the request that was answered last, where the session is inferred
 */
record SessionState(
        int version,
        Map<String, Versioned> states,
        Map<String, Long> leases,
        Turn.@Nullable Previous previous,
        boolean sentTools,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String answered) {

    private static final int VERSION = 1;
    static final SessionState EMPTY = new SessionState(VERSION, Map.of(), Map.of(), null, false, null);

    /** Leases are keyed by their turns' ids, which would fill Jackson's shared table of names and have it copied on each read. */
    private static final ObjectReader READER = Json.mapper(Json.MAPPER
                    .tokenStreamFactory()
                    .rebuild()
                    .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
                    .build())
            .readerFor(SessionState.class);

    record Versioned(int version, JsonNode value) {}

    static SessionState read(@Nullable String stored) {
        return stored == null ? EMPTY : READER.readValue(stored);
    }

    String write() {
        return Json.MAPPER.writeValueAsString(this);
    }

    <T> T state(State.Key<T> key) {
        Versioned stored = states.get(key.name());
        return stored == null || stored.version() != key.version()
                ? key.initial()
                : Json.MAPPER.treeToValue(stored.value(), key.type());
    }

    <T> SessionState withState(State.Key<T> key, T value) {
        Map<String, Versioned> changed = new HashMap<>(states);
        changed.put(key.name(), new Versioned(key.version(), Json.MAPPER.valueToTree(value)));
        return new SessionState(VERSION, changed, leases, previous, sentTools, answered);
    }

    SessionState withAnswer(Turn.Previous answer, boolean tools, @Nullable String request) {
        return new SessionState(VERSION, states, leases, answer, sentTools || tools, request);
    }

    SessionState withoutLeases() {
        return new SessionState(VERSION, states, Map.of(), previous, sentTools, answered);
    }

    /** Changes the leases, dropping those that have lapsed. */
    SessionState withLeases(Instant now, Consumer<Map<String, Long>> change) {
        Map<String, Long> changed = new HashMap<>(leases);
        changed.values().removeIf(expiry -> expiry <= now.toEpochMilli());
        change.accept(changed);
        return new SessionState(VERSION, states, changed, previous, sentTools, answered);
    }

    boolean leased(String turn, Instant now) {
        return leases.getOrDefault(turn, 0L) > now.toEpochMilli();
    }
}
