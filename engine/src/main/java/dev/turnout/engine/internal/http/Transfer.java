package dev.turnout.engine.internal.http;

import dev.turnout.engine.internal.http.Breakage.Cause;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request and its response in flight, with their timeouts. All but {@link #cancel} runs on one event loop. */
public final class Transfer {
    private static final long LINGER_MILLIS = 1000;

    /** Hears a head, then data, then exactly one of the two endings. */
    public interface Listener {
        /** Header names are in lower case. */
        void head(Transfer transfer, int status, Map<String, String> headers);

        void data(Buffer bytes);

        void end();

        void broke(Breakage breakage);
    }

    private final Context context;
    private final Listener listener;
    private final @Nullable Duration deadline;
    private final Duration idleTimeout;
    private @Nullable HttpClientRequest request;
    private @Nullable HttpClientResponse response;
    private long lastHeard;
    private long idleTimer = -1;
    private long deadlineTimer = -1;
    private boolean paused;
    private boolean satisfied;
    private boolean over;

    Transfer(Context context, Outgoing outgoing, Listener listener) {
        this.context = context;
        this.listener = listener;
        this.deadline = outgoing.deadline();
        this.idleTimeout = outgoing.idleTimeout();
    }

    void start(Supplier<Future<HttpClientRequest>> connect, byte[] body) {
        if (over) {
            return;
        }
        lastHeard = System.nanoTime();
        watchSilence();
        if (deadline != null) {
            deadlineTimer = after(deadline.toMillis(), () -> abort(Cause.DEADLINE, "the call's deadline passed"));
        }
        Future.succeededFuture()
                .compose(unused -> connect.get())
                .compose(opened -> send(opened, body))
                .onFailure(this::connectionFailed);
    }

    /** Closes the connection, from any thread. */
    public void cancel() {
        context.runOnContext(unused -> {
            if (!satisfied) {
                abort(Cause.CANCELLED, "the call was cancelled");
            }
        });
    }

    /** Stops reading, so that the provider slows down. Silence does not count meanwhile. */
    public void pause() {
        if (response != null && !over && !satisfied) {
            paused = true;
            response.pause();
        }
    }

    public void resume() {
        if (response != null && paused && !over) {
            paused = false;
            lastHeard = System.nanoTime();
            response.resume();
        }
    }

    /** The listener has all that it needs. The response gets a moment to end, so that its connection can be reused. */
    public void satisfied() {
        if (!satisfied && !over) {
            satisfied = true;
            context.owner().cancelTimer(deadlineTimer);
            deadlineTimer = after(LINGER_MILLIS, () -> abort(Cause.CANCELLED, "the response went on after its end"));
            resume();
        }
    }

    /** Closes the connection and tells the listener why. */
    public void abort(Cause cause, String detail) {
        if (finish()) {
            if (request != null) {
                request.reset();
            }
            listener.broke(new Breakage(cause, request != null, detail));
        }
    }

    private Future<HttpClientResponse> send(HttpClientRequest opened, byte[] body) {
        opened.exceptionHandler(this::connectionFailed);
        if (over) {
            opened.reset();
            return Future.failedFuture("abandoned while connecting");
        }
        request = opened;
        return (body.length == 0 ? opened.send() : opened.send(Buffer.buffer(body))).onSuccess(this::receive);
    }

    private void receive(HttpClientResponse received) {
        response = received;
        lastHeard = System.nanoTime();
        received.exceptionHandler(this::connectionFailed);
        received.handler(bytes -> {
            lastHeard = System.nanoTime();
            guarded(() -> listener.data(bytes));
        });
        received.endHandler(unused -> {
            if (finish()) {
                listener.end();
            }
        });
        Map<String, String> headers = new LinkedHashMap<>();
        received.headers()
                .forEach((name, value) -> headers.merge(name.toLowerCase(Locale.ROOT), value, (a, b) -> a + ", " + b));
        guarded(() -> listener.head(this, received.statusCode(), headers));
    }

    /** A fault in a listener must end the call, not leave its caller waiting for the idle timeout. */
    private void guarded(Runnable delivery) {
        try {
            if (!over) {
                delivery.run();
            }
        } catch (RuntimeException e) {
            abort(
                    Cause.CONNECTION,
                    "the response could not be handled (" + e.getClass().getSimpleName() + ")");
            throw e;
        }
    }

    private void connectionFailed(Throwable failure) {
        String what = request == null ? "cannot connect: " : "the connection broke: ";
        abort(Cause.CONNECTION, what + (failure.getMessage() == null ? failure.toString() : failure.getMessage()));
    }

    private void watchSilence() {
        long silent = paused ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastHeard);
        if (silent >= idleTimeout.toMillis()) {
            abort(Cause.SILENCE, "nothing arrived for " + idleTimeout.toMillis() + " ms; see idle_timeout_ms");
        } else {
            idleTimer = after(idleTimeout.toMillis() - silent, this::watchSilence);
        }
    }

    private long after(long millis, Runnable action) {
        return context.owner().setTimer(Math.max(1, millis), unused -> action.run());
    }

    private boolean finish() {
        if (over) {
            return false;
        }
        over = true;
        context.owner().cancelTimer(idleTimer);
        context.owner().cancelTimer(deadlineTimer);
        return true;
    }
}
