package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.http.Breakage;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.price.Tariff.Charge;
import dev.turnout.routing.internal.turn.Work;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Paid work on a thread of its own, which can be cancelled and lists its attempts. */
abstract class Errand<T> implements Work {
    private final PricedTarget target;
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final List<Receipt.Attempt> attempts = new CopyOnWriteArrayList<>();
    private Spending.@Nullable Reservation unsettled;
    private final List<Long> starts = new CopyOnWriteArrayList<>();
    private volatile Runnable interrupt = () -> {};

    Errand(PricedTarget target) {
        this.target = target;
    }

    abstract T run() throws CallException;

    /** Hears that the work is over, once every attempt is settled. */
    void over() {}

    final void start() {
        Thread.startVirtualThread(() -> {
            try {
                outcome.complete(run());
            } catch (Throwable e) {
                if (unsettled != null) {
                    unsettled.settle(null);
                }
                outcome.completeExceptionally(e);
            }
            over();
        });
    }

    final T result() throws CallException {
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
        cancelled.countDown();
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
        outcome.handle((value, failure) -> true).join();
        return attempts;
    }

    /** When each attempt was sent, in {@link System#nanoTime}. */
    final List<Long> starts() {
        return starts;
    }

    /** Says how to stop what is in flight now. */
    final void onCancel(Runnable stop) {
        interrupt = stop;
        if (cancelled.getCount() == 0) {
            stop.run();
        }
    }

    /** Waits, unless cancelled before or meanwhile. */
    final void pause(Duration time) throws CallException {
        try {
            if (!cancelled.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Breakage(Breakage.Cause.CANCELLED, false, "the call was cancelled").of(target.name());
    }

    /** A reservation may take a while, and a call that was cancelled meanwhile is not sent. */
    final Spending.Reservation reserve(Spending spending, Spending.Claim claim) throws CallException {
        Spending.Reservation reservation = spending.reserve(claim);
        try {
            pause(Duration.ZERO);
        } catch (CallException cancellation) {
            reservation.settle(BigDecimal.ZERO);
            throw cancellation;
        }
        unsettled = reservation;
        return reservation;
    }

    /** What is known of an attempt when it ends. */
    record Bill(
            @Nullable Integer status,
            @Nullable Usage usage,
            Charge charge,
            @Nullable CallException failure) {}

    /** Settles an attempt and puts it on the receipt. */
    final void settle(Spending.Reservation reservation, long startNanos, Bill bill) {
        unsettled = null;
        long latency = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        CallException failure = bill.failure();
        boolean failed = failure != null && failure.kind() != CallException.Kind.CANCELLED;
        starts.add(startNanos);
        attempts.add(new Receipt.Attempt(
                failed ? Receipt.Purpose.FAILED : Receipt.Purpose.ANSWER,
                target.name(),
                target.provider(),
                target.model(),
                bill.status(),
                latency,
                bill.usage(),
                bill.charge().usd(),
                bill.charge().source(),
                failure == null ? null : failure.code(),
                reservation.settle(bill.charge().usd())));
    }
}
