package dev.turnout.engine.internal.http;

import dev.turnout.engine.internal.http.TransportError.Cause;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request and its response in flight, with their timeouts. All but {@link #cancel} runs on one event loop. */
public final class HttpTransfer {
    private static final long LINGER_MILLIS = 1000;

    /** So much of a response is part of what every request reserves, so a short one never asks the budget. */
    private static final long PREPAID_BYTES = 16 * 1024;

    /** Hears a head, then data, then exactly one of the two endings. */
    public interface Listener {
        /** Header names are in lower case. */
        void head(HttpTransfer transfer, int status, Map<String, String> headers);

        void data(Buffer bytes);

        void end();

        void broke(TransportError transportError);

        /** The heap that the listener needs for what it has heard. This is asked after data, and after the ending. */
        long heapBytes();
    }

    private final Context context;
    private final MemoryBudget.Reservation memory;
    private final @Nullable Duration deadline;
    private final Duration idleTimeout;

    /** Dropped at the ending, so that whoever can still cancel this does not keep the response alive. */
    private @Nullable Listener listener;

    private @Nullable HttpClientRequest request;
    private @Nullable HttpClientResponse response;
    private long lastHeard;
    private long idleTimer = -1;
    private long deadlineTimer = -1;
    private long reserved;
    private boolean awaitingMemory;
    private boolean paused;
    private boolean satisfied;
    private boolean over;

    HttpTransfer(Context context, OutgoingRequest outgoing, Listener listener) {
        this.context = context;
        this.listener = listener;
        this.memory = MemoryBudget.Reservation.retainFor(context);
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
            readOn();
        }
    }

    private void readOn() {
        if (response != null && !paused && !awaitingMemory && !over) {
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
            tellEnding(hearer -> hearer.broke(new TransportError(cause, request != null, detail)));
        }
    }

    private Future<HttpClientResponse> send(HttpClientRequest opened, byte[] body) {
        opened.exceptionHandler(this::connectionFailed);
        if (over) {
            opened.reset();
            return Future.failedFuture("abandoned while connecting");
        }
        request = opened;
        return (body.length == 0 ? opened.send() : opened.send(Buffers.wrap(body))).onSuccess(this::receive);
    }

    private void receive(HttpClientResponse received) {
        response = received;
        lastHeard = System.nanoTime();
        received.exceptionHandler(this::connectionFailed);
        received.handler(bytes -> {
            lastHeard = System.nanoTime();
            guarded(hearer -> {
                hearer.data(bytes);
                reserve(hearer.heapBytes());
            });
        });
        received.endHandler(unused -> {
            if (finish()) {
                tellEnding(Listener::end);
            }
        });
        Map<String, String> headers = new LinkedHashMap<>();
        received.headers()
                .forEach((name, value) -> headers.merge(name.toLowerCase(Locale.ROOT), value, (a, b) -> a + ", " + b));
        guarded(hearer -> hearer.head(this, received.statusCode(), headers));
    }

    /** Reads no further until the budget covers what the listener holds. */
    private void reserve(long heapBytes) {
        long missing = heapBytes - PREPAID_BYTES - reserved;
        if (missing <= 0 || over || awaitingMemory) {
            return;
        }
        // A little more than is needed, so that a long stream seldom asks.
        long step = missing + PREPAID_BYTES;
        if (satisfied) {
            // The response is whole and paid for, and refusing it now would not bring its memory back sooner.
            memory.force(step);
            reserved += step;
            return;
        }
        CompletableFuture<MemoryBudget.Answer> answer = memory.growForResponse(step);
        if (answer.isDone()) {
            answered(answer.join(), step);
        } else {
            awaitingMemory = true;
            Objects.requireNonNull(response).pause();
            CompletableFuture<?> unused = answer.thenAccept(late -> context.runOnContext(nothing -> {
                awaitingMemory = false;
                answered(late, step);
                readOn();
            }));
        }
    }

    private void answered(MemoryBudget.Answer answer, long step) {
        switch (answer) {
            case GRANTED -> reserved += step;
            case BUSY -> abort(Cause.OVERLOADED, "Turnout has no memory to spare for the response; try again shortly");
            case TOO_LARGE -> abort(Cause.TOO_LARGE, "the response " + MemoryBudget.NEEDS_LARGER_HEAP);
        }
    }

    /** What the listener still holds after its ending stays reserved, for as long as the request that it serves. */
    private void tellEnding(Consumer<Listener> ending) {
        Listener last = Objects.requireNonNull(listener);
        listener = null;
        try (memory) {
            ending.accept(last);
            if (reserved > 0 && last.heapBytes() == 0) {
                memory.shrink(reserved);
            }
        }
    }

    /** A fault in a listener must end the call, not leave its caller waiting for the idle timeout. */
    private void guarded(Consumer<Listener> delivery) {
        try {
            if (!over && listener != null) {
                delivery.accept(listener);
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
        long silent = paused || awaitingMemory ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastHeard);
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
