package dev.turnout.wire.internal.reply;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** What a client made of its bytes. Calls read {@code id name arguments}, and the stop is in the format's own words. */
record Seen(
        String text,
        String reasoning,
        List<String> calls,
        String stop,
        JsonNode usage,
        JsonNode error,
        List<JsonNode> events) {
    JsonNode last() {
        return events.getLast();
    }

    List<String> types() {
        return events.stream().map(event -> event.path("type").asString()).toList();
    }

    boolean succeeded() {
        return !stop.isEmpty();
    }
}
