package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.session.IdentityHeaders.Field;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a client's headers say about a request.
 *
 * @param agent null for a session's main agent
 * @param unnamedChild a sub-agent that shares its parent's session and gave no id of its own
 * @param delegated a sub-agent doing work that its parent handed over, rather than housekeeping
 * @param markedMaintenance the client says that this is a title, a summary or the like
 * @param toollessIsMaintenance the client's ordinary turns always carry tools
 * @param last the session's state is to be dropped after this request
 */
public record ClientIdentity(
        @Nullable String session,
        @Nullable String agent,
        boolean unnamedChild,
        boolean delegated,
        boolean markedMaintenance,
        boolean toollessIsMaintenance,
        boolean last,
        Labels labels) {

    private static final Set<String> DELEGATED_KINDS = Set.of("collab_spawn", "thread_spawn", "review");
    private static final Set<String> MAINTENANCE_CLASSES = Set.of("compaction", "compact", "title");

    /** A request that says nothing about itself. */
    public static final ClientIdentity NONE = of(name -> null);

    /** What a harness attaches for its own logs, what the client calls itself, its W3C trace context, and the run of {@code turnout launch} that started it. */
    public record Labels(
            @Nullable String origin,
            @Nullable String task,
            @Nullable String trial,
            @Nullable String turn,
            @Nullable String userAgent,
            @Nullable String traceparent,
            @Nullable String tracestate,
            @Nullable String launch) {}

    /** An agent in this process. {@code agent} is null for a session's main one. */
    public static ClientIdentity of(
            @Nullable String session, @Nullable String agent, boolean delegated, boolean maintenance) {
        return new ClientIdentity(session, agent, false, delegated, maintenance, false, false, NONE.labels());
    }

    /** Reads headers, given a look-up by lower-case name. */
    public static ClientIdentity of(Function<String, @Nullable String> headers) {
        IdentityHeaders reader = new IdentityHeaders(headers);
        String session = reader.first(Field.SESSION);
        String agent = reader.first(Field.AGENT);
        String kind = reader.first(Field.KIND);
        Boolean declared = reader.flag(Field.IS_SUBAGENT);
        boolean ownSession = reader.first(Field.PARENT_SESSION) != null;
        boolean child = ownSession
                || reader.first(Field.CLAUDE_AGENT) != null
                || (reader.first(Field.PARENT) != null && "subagent".equals(reader.first(Field.THREAD_SOURCE)));
        boolean subAgent = declared == null ? child || kind != null : declared;
        boolean delegated = subAgent && (kind == null || DELEGATED_KINDS.contains(kind));
        return new ClientIdentity(
                session,
                agent == null || agent.equals(session) ? null : agent,
                delegated && session != null && agent == null && !ownSession,
                delegated,
                reader.isOneOf(Field.REQUEST_CLASS, MAINTENANCE_CLASSES)
                        || reader.isOneOf(Field.KIND, MAINTENANCE_CLASSES)
                        || reader.first(Field.COMPACTION) != null,
                reader.first(Field.OPENCODE_SESSION) != null
                        || String.valueOf(headers.apply("user-agent")).startsWith("opencode/"),
                Boolean.TRUE.equals(reader.flag(Field.FINAL)),
                new Labels(
                        reader.first(Field.ORIGIN),
                        reader.first(Field.INTAKE_TASK),
                        reader.first(Field.TRIAL),
                        reader.first(Field.TURN),
                        headers.apply("user-agent"),
                        headers.apply("traceparent"),
                        headers.apply("tracestate"),
                        reader.first(Field.LAUNCH)));
    }
}
