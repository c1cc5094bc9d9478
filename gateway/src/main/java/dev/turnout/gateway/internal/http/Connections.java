package dev.turnout.gateway.internal.http;

import io.netty.channel.ChannelFuture;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * The open connections of one event loop. It closes those that have no request running for too long, which includes
 * those that never finish their headers. Use it on that loop alone.
 */
public final class Connections {
    /** A connection can hold this much in headers that are not yet whole. */
    private static final long HEAP_BYTES_EACH = 64 * 1024;

    private final Map<HttpConnection, State> open = new HashMap<>();
    private final Duration idle;
    private final long most;

    private static final class State {
        int running;
        long idleSince = System.nanoTime();
    }

    /** {@code loops} is how many event loops share the heap. */
    public Connections(Vertx vertx, Duration idle, int loops) {
        this.idle = idle;
        this.most = Runtime.getRuntime().maxMemory() / HEAP_BYTES_EACH / loops;
        vertx.setPeriodic(Math.max(1, idle.toMillis() / 15), unused -> closeIdle());
    }

    public void opened(HttpConnection connection) {
        connection.exceptionHandler(departure -> {}).closeHandler(unused -> open.remove(connection));
        if (open.size() >= most) {
            // The one that has waited longest makes room. If all are at work, the new one has to try again.
            HttpConnection spare = open.entrySet().stream()
                    .filter(entry -> entry.getValue().running == 0)
                    .min(Comparator.comparingLong(entry -> entry.getValue().idleSince))
                    .map(Map.Entry::getKey)
                    .orElse(connection);
            open.remove(spare);
            var unused = close(spare);
        }
        open.put(connection, new State());
    }

    public void serving(HttpConnection connection, HttpExchange exchange) {
        State state = open.get(connection);
        if (state != null) {
            state.running++;
            exchange.whenResponded(() -> {
                state.running--;
                state.idleSince = System.nanoTime();
            });
        }
    }

    /** Every close that Vert.x offers first waits for the client to read what is queued. */
    static ChannelFuture close(HttpConnection connection) {
        return ((ConnectionBase) connection).channelHandlerContext().close();
    }

    private void closeIdle() {
        long now = System.nanoTime();
        open.entrySet().stream()
                .filter(entry -> entry.getValue().running == 0 && now - entry.getValue().idleSince > idle.toNanos())
                .map(Map.Entry::getKey)
                .toList()
                .forEach(connection -> {
                    var unused = close(connection);
                });
    }
}
