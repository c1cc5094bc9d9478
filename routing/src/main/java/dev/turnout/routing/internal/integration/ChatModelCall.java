package dev.turnout.routing.internal.integration;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.price.Tariff;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One call to a user's chat model. The adapter reports into it from any thread; the first ending counts. Stream events
 * are held until the call is served, so those of a reply that is discarded reach nobody.
 *
 * @param <E> the framework's stream event
 * @param <R> the framework's finished response
 */
public final class ChatModelCall<E, R> implements HostCall {
    private static final int MAX_HELD_EVENTS = 1 << 20;

    private sealed interface End<R> {}

    private record Completed<R>(R response, Reply reply) implements End<R> {}

    private record Failed<R>(
            CallException failure, @Nullable Throwable cause) implements End<R> {}

    private record Closed<R>(End<R> end, Receipt.Attempt attempt) {}

    private final ChatModelTarget target;
    private final ChatModelRequest ask;
    private final boolean judge;
    private final Runnable interrupted;
    private final Instant start;
    private final long startNanos = System.nanoTime();
    private final CompletableFuture<Closed<R>> closed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> outputOrEnd = new CompletableFuture<>();
    private final CopyOnWriteArrayList<String> changes = new CopyOnWriteArrayList<>();
    private final ReentrantLock events = new ReentrantLock();
    private final List<E> held = new ArrayList<>();
    private @Nullable Consumer<E> listener;
    private volatile boolean sent = true;

    ChatModelCall(ChatModelTarget target, ChatModelRequest ask, Call.Purpose purpose, Runnable interrupted) {
        this.target = target;
        this.ask = ask;
        this.judge = purpose == Call.Purpose.JUDGE;
        this.interrupted = interrupted;
        this.start = target.clock().instant();
        changes.addAll(ask.changes());
    }

    @Override
    public Target target() {
        return target;
    }

    public ChatModelRequest ask() {
        return ask;
    }

    /** Whether only the router reads the reply. */
    public boolean judge() {
        return judge;
    }

    /** Runs blocking work on a thread of its own, which is interrupted if the call is cancelled. */
    public void inBackground(Runnable work, Consumer<Throwable> thrown) {
        Thread thread = Thread.ofVirtual()
                .name("turnout-" + target.name())
                .uncaughtExceptionHandler((unused, e) -> thrown.accept(e))
                .start(work);
        onCancel(thread::interrupt);
    }

    /** Says how to stop the model. It runs at once if the call is already cancelled. */
    public void onCancel(Runnable stop) {
        var unused = closed.thenAccept(result -> {
            if (result.end() instanceof Failed<R> failed && failed.failure().kind() == CallException.Kind.CANCELLED) {
                stop.run();
            }
        });
    }

    /** Passes a stream event on, or holds it. After one that is real output, no other model can stand in. */
    public void emit(E event, boolean output) {
        events.lock();
        try {
            if (ended()) {
                return;
            }
            if (listener != null) {
                listener.accept(event);
            } else if (held.size() < MAX_HELD_EVENTS) {
                held.add(event);
            } else {
                cancel();
            }
        } finally {
            events.unlock();
        }
        if (output) {
            outputOrEnd.complete(true);
        }
    }

    /** Puts something that the adapter altered on the receipt, should this call be served. */
    public void change(String change) {
        changes.addIfAbsent(change);
    }

    public void complete(R response, Reply reply) {
        Tariff.Charge charge = target.tariff().charge(reply.usage(), start);
        close(new Completed<>(response, reply), 200, reply.usage(), charge);
    }

    /** The provider answered with an HTTP error, which costs nothing unless output had begun. */
    public void refuse(int status, String text, @Nullable Throwable cause) {
        Tariff.Charge charge = outputOrEnd.isDone() ? unfinished() : Tariff.Charge.UNBILLED;
        close(new Failed<>(ChatModelErrors.refused(status, text), cause), status, null, charge);
    }

    /** The model threw something that carries no HTTP status. */
    public void fail(Throwable cause) {
        close(
                new Failed<>(ChatModelErrors.of(cause), cause),
                null,
                null,
                ChatModelErrors.unsent(cause) ? Tariff.Charge.UNBILLED : unfinished());
    }

    public void fail(CallException.Kind kind) {
        close(new Failed<>(ChatModelErrors.unanswered(kind), null), null, null, unfinished());
    }

    @Override
    public void cancel() {
        if (!ended()) {
            fail(CallException.Kind.CANCELLED);
        }
    }

    @Override
    public boolean ended() {
        return closed.isDone();
    }

    @Override
    public void awaitOutput() throws CallException {
        if (!waitFor(outputOrEnd)) {
            var unused = completed();
        }
    }

    @Override
    public Reply await() throws CallException {
        return completed().reply();
    }

    @Override
    public List<Receipt.Attempt> attempts() {
        return sent ? List.of(closed.join().attempt()) : List.of();
    }

    @Override
    public List<String> changes() {
        return changes;
    }

    /** Ends a call that was never started. */
    void withdraw() {
        sent = false;
        cancel();
    }

    /** Hands over the events so far, and the rest as they come. */
    R serve(Consumer<E> to) throws CallException {
        events.lock();
        try {
            held.forEach(to);
            held.clear();
            listener = to;
        } finally {
            events.unlock();
        }
        return completed().response();
    }

    /** Whether this is the call that failed so. */
    @SuppressWarnings("ReferenceEquality")
    boolean failedWith(CallException failure) {
        return ended() && closed.join().end() instanceof Failed<R> failed && failed.failure() == failure;
    }

    @Nullable
    Throwable cause() {
        return closed.join().end() instanceof Failed<R> failed ? failed.cause() : null;
    }

    private Completed<R> completed() throws CallException {
        return switch (waitFor(closed).end()) {
            case Completed<R> completed -> completed;
            case Failed<R> failed -> throw failed.failure();
        };
    }

    private <T> T waitFor(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            interrupted.run();
            cancel();
            Thread.currentThread().interrupt();
            return future.join();
        } catch (ExecutionException e) {
            throw new IllegalStateException("these futures complete with values", e);
        }
    }

    private Tariff.Charge unfinished() {
        return target.tariff().charge(null, start);
    }

    private void close(End<R> end, @Nullable Integer status, @Nullable Usage usage, Tariff.Charge charge) {
        CallException failure = end instanceof Failed<R> failed ? failed.failure() : null;
        boolean broke = failure != null && failure.kind() != CallException.Kind.CANCELLED;
        closed.complete(new Closed<>(
                end,
                new Receipt.Attempt(
                        broke ? Receipt.Purpose.FAILED : Receipt.Purpose.ANSWER,
                        target.name(),
                        target.provider(),
                        target.model(),
                        status,
                        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos),
                        usage,
                        charge.usd(),
                        charge.source(),
                        failure == null ? null : failure.code(),
                        null,
                        null,
                        List.of())));
        outputOrEnd.complete(false);
    }
}
