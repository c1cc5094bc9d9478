package dev.turnout.lab.internal.savings;

import dev.turnout.wire.Message;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Reads the lines of one transcript of one client, in order. */
sealed interface TranscriptReader permits ClaudeCodeReader, CodexReader {
    /** Hears a conversation as it grows. */
    interface Listener {
        void message(Message message);

        /** A call comes before the message that it wrote. */
        void call(BilledCall call);

        /** The client has replaced its history with a summary. */
        void compacted();
    }

    /** The client's name for {@code turnout init --for}. */
    String client();

    void read(JsonNode line);

    default void end() {}

    /** The latest running total of each session that has one. */
    default Map<String, SessionTotal> totals() {
        return Map.of();
    }

    static Instant timeOf(JsonNode line, Instant otherwise) {
        try {
            return Instant.parse(line.path("timestamp").stringValue(""));
        } catch (DateTimeParseException e) {
            return otherwise;
        }
    }

    static long count(JsonNode usage, String field) {
        return Math.clamp(usage.path(field).longValue(0), 0, 1L << 40);
    }

    /** Content that is a string, or blocks that have a text. */
    static String textOf(JsonNode content) {
        return content.isString()
                ? content.stringValue()
                : content.valueStream()
                        .map(block -> block.path("text").stringValue(""))
                        .collect(Collectors.joining("\n"));
    }
}
