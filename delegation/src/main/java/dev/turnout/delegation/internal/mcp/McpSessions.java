package dev.turnout.delegation.internal.mcp;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The sessions of an HTTP server. Few clients end theirs, so the one that has been idle longest makes room. */
final class McpSessions implements AutoCloseable {
    static final int MOST = 64;

    private final Map<String, McpSession> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
    private boolean closed;

    /** The new session's id, unless there is no room. */
    synchronized Optional<String> add(McpSession peer) {
        if (byLastUse.size() >= MOST) {
            byLastUse.entrySet().stream()
                    .filter(session -> session.getValue().idle())
                    .findFirst()
                    .ifPresent(session -> end(session.getKey()));
        }
        if (closed || byLastUse.size() >= MOST) {
            return Optional.empty();
        }
        String id = UUID.randomUUID().toString();
        byLastUse.put(id, peer);
        return Optional.of(id);
    }

    synchronized Optional<McpSession> find(String id) {
        return Optional.ofNullable(byLastUse.get(id));
    }

    /** Stops a session's children, and says whether there was such a session. */
    boolean end(String id) {
        McpSession peer;
        synchronized (this) {
            peer = byLastUse.remove(id);
        }
        if (peer != null) {
            peer.close();
        }
        return peer != null;
    }

    @Override
    public void close() {
        List<String> ids;
        synchronized (this) {
            closed = true;
            ids = List.copyOf(byLastUse.keySet());
        }
        ids.forEach(this::end);
    }
}
