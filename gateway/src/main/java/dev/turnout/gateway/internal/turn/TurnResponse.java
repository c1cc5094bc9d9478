package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.call.LiveReply;
import dev.turnout.engine.internal.http.Buffers;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.reply.ReplyWriter;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Writes a turn's answer to its client. The turn's thread calls {@link #relay}, {@link #finish} and {@link #fail};
 * all state lives on the event loop, where a stream is relayed with one write per read from the provider.
 */
final class TurnResponse {
    private final HttpExchange exchange;
    private final Caller caller;

    private final boolean stream;
    private final ClientTimeouts timeouts;
    private volatile String receiptId = "";
    private volatile @Nullable LiveReply answer;
    private @Nullable LiveReply streaming;
    private long timer = -1;
    private long lastWrite;

    TurnResponse(HttpExchange exchange, Caller caller, boolean stream, ClientTimeouts timeouts) {
        this.exchange = exchange;
        this.caller = caller;

        this.stream = stream;
        this.timeouts = timeouts;
    }

    /** Sends a body that is no model's answer, with its receipt. */
    static void send(ObjectNode body, Receipt receipt, HttpExchange exchange, Caller caller) {
        exchange.send(
                200,
                TurnHeaders.of(receipt, caller),
                Json.MAPPER.writeValueAsBytes(body.putRawValue("route", new RawValue(receipt.toJson()))));
    }

    /** Sends a failure and its receipt, where nothing has been sent yet. */
    static void sendFailure(CallException failure, Receipt receipt, HttpExchange exchange, Caller caller) {
        new TurnResponse(exchange, caller, false, ClientTimeouts.DEFAULT).fail(failure, receipt);
    }

    /** Starts the wait for the first output. */
    void open(String id) {
        receiptId = id;
        if (stream) {
            exchange.onLoop(
                    response -> schedule(response, timeouts.commitAfter().toNanos()));
            exchange.onDisconnect(() -> exchange.context().runOnContext(unused -> stopTimer()));
        }
    }

    /** Starts relaying a stream. A buffered answer waits for {@link #finish}. */
    void relay(LiveReply live) {
        answer = live;
        if (!stream) {
            return;
        }
        Map<String, String> headers = TurnHeaders.of(live, receiptId, caller);
        exchange.onLoop(response -> {
            commit(response, headers);
            streaming = live;
            live.relay().keepExcerptOnly();
            live.onData(() -> write(response, live.relay().drain()));
            response.drainHandler(unused -> live.resume());
            write(response, live.relay().drain());
            schedule(response, timeouts.keepAlive().toNanos());
        });
    }

    void finish(Receipt receipt) {
        LiveReply reply = Objects.requireNonNull(answer);
        String json = receipt.toJson();
        if (stream) {
            exchange.onLoop(response -> end(reply.relay().finish(json)));
        } else {
            exchange.send(
                    200, TurnHeaders.of(reply, receipt, caller), reply.relay().finish(json));
        }
    }

    void fail(CallException failure, Receipt receipt) {
        ClientError error = ClientErrors.forClient(failure, exchange.format());
        String json = receipt.toJson();
        Map<String, String> headers = TurnHeaders.of(failure, receipt, caller);
        exchange.onLoop(response -> {
            if (!response.headWritten()) {
                response.setStatusCode(error.status()).putHeader("content-type", "application/json");
                headers.forEach(response::putHeader);
                end(ReplyWriter.errorBody(exchange.format(), error, json));
            } else {
                end(
                        streaming == null
                                ? ReplyWriter.errorEvent(exchange.format(), error, json)
                                : streaming.relay().fail(error, json));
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
        response.write(Buffers.wrap(bytes));
        if (streaming != null && response.writeQueueFull()) {
            streaming.pause();
        }
    }

    private void end(byte[] bytes) {
        stopTimer();
        exchange.end(bytes);
    }

    private void tick(HttpServerResponse response) {
        long silent = response.headWritten() ? System.nanoTime() - lastWrite : Long.MAX_VALUE;
        long keepAlive = timeouts.keepAlive().toNanos();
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
                    streaming == null
                            ? ReplyWriter.earlyKeepAlive(
                                    exchange.format(), exchange.headers().getOrDefault("user-agent", ""))
                            : streaming.relay().keepAlive());
        } else if (silent > timeouts.stall().toNanos()) {
            exchange.hangUp();
        }
        schedule(response, keepAlive);
    }

    private void schedule(HttpServerResponse response, long nanos) {
        stopTimer();
        timer = exchange.context().owner().setTimer(Math.max(1, nanos / 1_000_000), unused -> tick(response));
    }

    private void stopTimer() {
        exchange.context().owner().cancelTimer(timer);
    }
}
