package dev.turnout.routing.internal.session;

import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The headers in which clients name their sessions and agents, and which one wins. */
final class IdentityHeaders {
    /** Each field's sources, first one first. A leading dot names a field of Codex's turn metadata. */
    enum Field {
        SESSION("x-switchyard-session-id x-claude-code-session-id x-nemo-relay-session-id x-session-id .session_id"
                + " session-id x-opencode-session-id proxy_x_session_id session_id"),
        AGENT("x-switchyard-agent-id x-claude-code-agent-id x-nemo-relay-subagent-id x-dynamo-session-id .thread_id"
                + " thread-id"),
        PARENT("x-switchyard-parent-agent-id x-dynamo-parent-session-id .parent_thread_id x-codex-parent-thread-id"),
        PARENT_SESSION("x-parent-session-id x-opencode-parent-session-id"),
        CLAUDE_AGENT("x-claude-code-agent-id"),
        OPENCODE_SESSION("x-opencode-session-id"),
        KIND(".subagent_kind x-openai-subagent"),
        THREAD_SOURCE(".thread_source"),
        IS_SUBAGENT("x-switchyard-is-subagent"),
        REQUEST_CLASS("x-claude-code-request-class .request_kind"),
        COMPACTION("x-claude-code-compaction"),
        FINAL("x-switchyard-session-final x-dynamo-session-final"),
        ORIGIN("x-switchyard-origin"),
        INTAKE_TASK("x-switchyard-intake-task"),
        TRIAL("x-switchyard-trial-id"),
        TURN("x-switchyard-turn-id .turn_id"),
        LAUNCH("x-turnout-launch");

        @SuppressWarnings("ImmutableEnumChecker") // Never written after construction.
        private final String[] sources;

        Field(String sources) {
            this.sources = sources.split(" ", -1);
        }
    }

    /** Longer values are shortened, since they are stored with every receipt. */
    private static final int MAX_LENGTH = 200;

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final Function<String, @Nullable String> headers;
    private final JsonNode codex;

    IdentityHeaders(Function<String, @Nullable String> headers) {
        this.headers = headers;
        this.codex = parse(headers.apply("x-codex-turn-metadata"));
    }

    @Nullable
    String first(Field field) {
        for (String source : field.sources) {
            String value =
                    source.startsWith(".") ? codex.path(source.substring(1)).stringValue(null) : headers.apply(source);
            if (value != null && !value.isBlank()) {
                return bounded(value.strip());
            }
        }
        return null;
    }

    boolean isOneOf(Field field, Set<String> values) {
        String value = first(field);
        return value != null && values.contains(value);
    }

    @Nullable
    Boolean flag(Field field) {
        return switch (String.valueOf(first(field)).toLowerCase(Locale.ROOT)) {
            case "1", "true", "yes", "on" -> true;
            case "0", "false", "no", "off" -> false;
            default -> null;
        };
    }

    private static String bounded(String value) {
        String printable = CONTROL.matcher(value).replaceAll("?");
        return printable.length() <= MAX_LENGTH
                ? printable
                : printable.substring(0, MAX_LENGTH / 2) + "~" + Digest.of(value);
    }

    private static JsonNode parse(@Nullable String metadata) {
        try {
            return metadata == null ? Json.MAPPER.missingNode() : Json.MAPPER.readTree(metadata);
        } catch (JacksonException e) {
            // Identity is a hint, and Codex repeats what matters in plain headers.
            return Json.MAPPER.missingNode();
        }
    }
}
