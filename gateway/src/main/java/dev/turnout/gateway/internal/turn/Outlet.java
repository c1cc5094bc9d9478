package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.Job;
import dev.turnout.engine.internal.call.Feed;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.reply.ClientError;
import dev.turnout.wire.internal.reply.KeepAlive;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a turn's answer to its client. The turn's thread calls {@link #begin}, {@link #finish} and {@link #fail};
 * all state lives on the event loop, where a stream is relayed with one write per read from the provider.
 */
final class Outlet {
    private final Visit visit;
    private final Caller caller;
    private final String receiptId;
    private final boolean stream;
    private final Pacing pacing;
    private @Nullable Feed feed;
    private long timer = -1;
    private long lastWrite;

    Outlet(Visit visit, Caller caller, String receiptId, boolean stream, Pacing pacing) {
        this.visit = visit;
        this.caller = caller;
        this.receiptId = receiptId;
        this.stream = stream;
        this.pacing = pacing;
        if (stream) {
            visit.onLoop(response -> schedule(response, pacing.commitAfter().toNanos()));
            visit.onDeparture(() -> visit.context().runOnContext(unused -> stopTimer()));
        }
    }

    /** Starts relaying a stream. A buffered answer waits for {@link #finish}. */
    void begin(Job.Delivery delivery) {
        if (!stream) {
            return;
        }
        Map<String, String> headers = TurnHeaders.of(delivery, receiptId, caller);
        Feed live = delivery.feed();
        visit.onLoop(response -> {
            commit(response, headers);
            feed = live;
            live.relay().keepExcerptOnly();
            live.onData(() -> write(response, live.relay().drain()));
            response.drainHandler(unused -> live.resume());
            write(response, live.relay().drain());
            schedule(response, pacing.keepAlive().toNanos());
        });
    }

    void finish(Job.Delivery delivery, Receipt receipt) {
        String json = receipt.toJson();
        if (stream) {
            visit.onLoop(response -> end(delivery.feed().relay().finish(json)));
        } else {
            visit.send(
                    200,
                    TurnHeaders.of(delivery, receipt, caller),
                    delivery.feed().relay().finish(json));
        }
    }

    void fail(CallException failure, Receipt receipt) {
        ClientError error = Failures.forClient(failure, visit.format());
        String json = receipt.toJson();
        Map<String, String> headers = TurnHeaders.of(failure, receipt, caller);
        visit.onLoop(response -> {
            if (!response.headWritten()) {
                response.setStatusCode(error.status()).putHeader("content-type", "application/json");
                headers.forEach(response::putHeader);
                end(error.body(visit.format(), json));
            } else {
                end(
                        feed == null
                                ? error.event(visit.format(), json)
                                : feed.relay().fail(error, json));
            }
        });
    }

    private static void commit(HttpServerResponse response, Map<String, String> headers) {
        if (!response.headWritten()) {
            headers.forEach(response::putHeader);
            response.putHeader("content-type", "text/event-stream")
                    .putHeader("cache-control", "no-cache")
                    .putHeader("x-accel-buffering", "no")
                    .setChunked(true);
        }
    }

    private void write(HttpServerResponse response, byte[] bytes) {
        if (bytes.length == 0 || response.closed() || response.ended()) {
            return;
        }
        lastWrite = System.nanoTime();
        response.write(Buffer.buffer(bytes));
        if (feed != null && response.writeQueueFull()) {
            feed.pause();
        }
    }

    private void end(byte[] bytes) {
        stopTimer();
        visit.end(bytes);
    }

    private void tick(HttpServerResponse response) {
        long silent = response.headWritten() ? System.nanoTime() - lastWrite : Long.MAX_VALUE;
        long keepAlive = pacing.keepAlive().toNanos();
        if (response.closed() || response.ended()) {
            return;
        }
        if (silent < keepAlive) {
            schedule(response, keepAlive - silent);
            return;
        }
        if (!response.writeQueueFull()) {
            commit(response, Map.of(TurnHeaders.RECEIPT_ID, receiptId));
            write(
                    response,
                    feed == null
                            ? KeepAlive.beforeOutput(
                                    visit.format(), visit.headers().getOrDefault("user-agent", ""))
                            : feed.relay().keepAlive());
        } else if (silent > pacing.stall().toNanos()) {
            visit.hangUp();
        }
        schedule(response, keepAlive);
    }

    private void schedule(HttpServerResponse response, long nanos) {
        stopTimer();
        timer = visit.context().owner().setTimer(Math.max(1, nanos / 1_000_000), unused -> tick(response));
    }

    private void stopTimer() {
        visit.context().owner().cancelTimer(timer);
    }
}
