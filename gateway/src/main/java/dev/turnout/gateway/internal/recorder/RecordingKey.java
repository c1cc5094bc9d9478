package dev.turnout.gateway.internal.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Digest;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whose conversation a file holds. Clients choose these names, so a file's name has only their digests. */
record RecordingKey(
        @Nullable String key,
        String route,
        String session,
        @Nullable String agent) {
    static final String MAIN_AGENT = "-main.jsonl";

    static RecordingKey of(Receipt receipt) {
        return new RecordingKey(
                receipt.key(), receipt.routeId(), Objects.requireNonNull(receipt.session()), receipt.agent());
    }

    /** How the files of a session begin, whoever's it is. */
    static String prefix(String session) {
        return Digest.of(session) + "-";
    }

    static String prefix(String session, @Nullable String key) {
        return prefix(session) + Digest.of(Objects.requireNonNullElse(key, "")) + "-";
    }

    String fileName() {
        return prefix(session, key)
                + (agent == null ? Digest.of(route) + MAIN_AGENT : Digest.of(route, agent) + ".jsonl");
    }

    String suite() {
        return joined(key, route);
    }

    String id() {
        return joined(session, agent);
    }

    /** Escaped, since two files with one id would make the whole folder unreadable. */
    private static String joined(@Nullable String first, @Nullable String second) {
        return Stream.of(first, second)
                .filter(Objects::nonNull)
                .map(name -> URLEncoder.encode(name, UTF_8))
                .collect(Collectors.joining("/"));
    }
}
