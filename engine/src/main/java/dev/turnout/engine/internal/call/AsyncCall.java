package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.http.TransportError;
import dev.turnout.ledger.internal.Demand;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.price.Tariff.Charge;
import dev.turnout.routing.internal.turn.PaidCall;
import dev.turnout.wire.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Paid work, on a thread of its own or on that of its turn, which can be cancelled and lists its attempts. */
abstract class AsyncCall<T> implements PaidCall {
    private final PricedTarget target;
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final List<Receipt.Attempt> attempts = new CopyOnWriteArrayList<>();
    private final AtomicBoolean started = new AtomicBoolean();
    private boolean begun;
    private @Nullable ReservedAttempt unsettled;
    private final List<Long> starts = new CopyOnWriteArrayList<>();
    private volatile Runnable interrupt = () -> {};

    AsyncCall(PricedTarget target) {
        this.target = target;
    }

    /** The first part of the work, after which a thread that does the work itself may do something else. */
    void begin() throws CallException {}

    abstract T run() throws CallException;

    /** Hears that the work is over, once every attempt is settled. */
    void over() {}

    final void start() {
        started.set(true);
        Thread.startVirtualThread(this::work);
    }

    /** A call that was never started runs on the thread that first waits for it. */
    final void runIfNotStarted() {
        if (!started.getAndSet(true)) {
            work();
        }
    }

    /** The same for the first part alone. That thread must come back for the result or the attempts. */
    final void beginIfNotStarted() {
        if (!started.get()) {
            try {
                beginOnce();
            } catch (Throwable e) {
                started.set(true);
                failWith(e);
                over();
            }
        }
    }

    private void beginOnce() throws CallException {
        if (!begun) {
            begun = true;
            begin();
        }
    }

    private void work() {
        try {
            beginOnce();
            outcome.complete(run());
        } catch (Throwable e) {
            failWith(e);
        }
        over();
    }

    private void failWith(Throwable failure) {
        if (unsettled != null) {
            unsettled.forfeit();
        }
        outcome.completeExceptionally(failure);
    }

    final T result() throws CallException {
        runIfNotStarted();
        try {
            return outcome.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof CallException failure) {
                throw failure;
            }
            throw e;
        }
    }

    @Override
    public final void cancel() {
        cancelled.complete(true);
        if (!ended()) {
            interrupt.run();
        }
    }

    @Override
    public final boolean ended() {
        return outcome.isDone();
    }

    @Override
    public final List<Receipt.Attempt> attempts() {
        runIfNotStarted();
        outcome.handle((value, failure) -> true).join();
        return attempts;
    }

    @Override
    public final List<Long> starts() {
        return starts;
    }

    /** Says how to stop what is in flight now. */
    final void onCancel(Runnable stop) {
        interrupt = stop;
        if (cancelled.isDone()) {
            stop.run();
        }
    }

    /** Waits, unless cancelled before or meanwhile. */
    final void pause(Duration time) throws CallException {
        boolean stopped = time.isPositive()
                ? cancelled
                        .copy()
                        .completeOnTimeout(false, time.toNanos(), TimeUnit.NANOSECONDS)
                        .join()
                : cancelled.isDone();
        if (!stopped) {
            return;
        }
        throw new TransportError(TransportError.Cause.CANCELLED, false, "the call was cancelled").of(target.name());
    }

    /** Finds the bound of an attempt for a payer. */
    interface Bounding {
        CostBound forPayer(String payer) throws CallException;
    }

    /** A reservation may take a while, and a call that was cancelled meanwhile is not sent. */
    final ReservedAttempt reserve(HttpModelCaller caller, Bounding bounding) throws CallException {
        String payer = caller.spending().payer();
        CostBound bound = payer == null || target.free() ? null : bounding.forPayer(payer);
        SpendingLimit.Claim claim = new SpendingLimit.Claim(
                target,
                bound == null ? Demand.NOTHING : bound.demand(),
                bound == null ? "" : bound.basis(),
                caller.session(),
                cancelled);
        ReservedAttempt reserved = new ReservedAttempt(caller.spending().reserve(claim), bound);
        try {
            pause(Duration.ZERO);
        } catch (CallException cancellation) {
            reserved.release();
            throw cancellation;
        }
        unsettled = reserved;
        return reserved;
    }

    /** Ends the reservation of an attempt that will not be sent. */
    final void release(ReservedAttempt reserved) {
        unsettled = null;
        reserved.release();
    }

    /** What is known of an attempt when it ends. */
    record Bill(
            @Nullable Integer status,
            @Nullable Usage usage,
            Charge charge,
            @Nullable CallException failure,
            @Nullable String fallbackModel,
            ReservedAttempt.Progress progress) {
        /** For an unstreamed attempt on the target's own model. */
        Bill(@Nullable Integer status, @Nullable Usage usage, Charge charge, @Nullable CallException failure) {
            this(
                    status,
                    usage,
                    charge,
                    failure,
                    null,
                    new ReservedAttempt.Progress(0, Duration.ZERO, false, usage != null));
        }
    }

    /** Settles an attempt and puts it on the receipt. */
    final void settle(ReservedAttempt reserved, long startNanos, Bill bill) {
        ReservedAttempt.Settlement settlement = reserved.settle(bill.charge(), bill.usage(), bill.progress());
        unsettled = null;
        long latency = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        CallException failure = bill.failure();
        boolean failed = failure != null && failure.kind() != CallException.Kind.CANCELLED;
        starts.add(startNanos);
        attempts.add(new Receipt.Attempt(
                failed ? Receipt.Purpose.FAILED : Receipt.Purpose.ANSWER,
                target.name(),
                target.provider(),
                Objects.requireNonNullElse(bill.fallbackModel(), target.model()),
                bill.status(),
                latency,
                bill.usage(),
                bill.charge().usd(),
                bill.charge().source(),
                failure == null ? null : failure.code(),
                settlement.spendSource(),
                settlement.estimate(),
                bill.charge().extras()));
    }
}
