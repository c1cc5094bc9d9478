package dev.turnout.gateway.internal.http;

import dev.turnout.engine.internal.http.MemoryBudget;
import dev.turnout.engine.internal.http.OutOfBudgetException;
import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.Json;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A request's body. Only its first bytes are read until someone who has checked the caller asks, and there is memory. */
final class RequestBodyReader {
    private static final int UNASKED_BYTES = 64 * 1024;
    /** A body holds its memory while it arrives, so it must arrive at no less than this pace. */
    private static final int BYTES_A_MINUTE = 64 * 1024;

    private static final long MINUTE_MILLIS = 60_000;

    /** What any request needs for its headers, its thread, its receipt and a short response. */
    private static final long FIXED_HEAP_BYTES = 32 * 1024;

    /** A refused client may still be sending, and would miss our answer if we hung up at once. */
    private static final long GRACE_MILLIS = 5_000;

    private final HttpServerRequest request;
    private final Context context;
    private final MemoryBudget.Reservation memory;
    private final long declared;
    private final List<Buffer> pieces = new ArrayList<>();
    private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
    /** Where pieces go at once when the length is known and its memory granted, so that none of them lives long. */
    private byte @Nullable [] whole;

    private int size;
    private long allowed = UNASKED_BYTES;
    private long reserved;
    private boolean reading;
    private long timer = -1;

    RequestBodyReader(HttpServerRequest request, Context context, MemoryBudget.Reservation memory) {
        this.memory = memory;
        this.request = request;
        this.context = context;
        String length = request.getHeader("content-length");
        declared = length == null ? 0 : Long.parseLong(length.strip());
        request.handler(this::add);
        request.exceptionHandler(e -> stop(ApiException.invalid(400, "invalid_body", "the body did not arrive whole")));
        request.endHandler(unused -> {
            context.owner().cancelTimer(timer);
            arrived.complete(true);
        });
    }

    byte[] await() throws ApiException {
        if (declared > Json.MAX_BYTES) {
            throw tooLarge();
        }
        reserved = declared * HeapEstimate.PER_BYTE;
        memory.require(FIXED_HEAP_BYTES + reserved);
        if (!arrived.isDone()) {
            byte[] room =
                    declared > 0 && request.getHeader("transfer-encoding") == null ? new byte[(int) declared] : null;
            context.runOnContext(unused -> ask(room));
        }
        try {
            arrived.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof OutOfBudgetException refused) {
                throw refused;
            }
            throw (ApiException) Objects.requireNonNull(e.getCause());
        }
        byte[] body = whole != null ? whole : movePiecesTo(new byte[size]);
        whole = null;
        return body;
    }

    private byte[] movePiecesTo(byte[] body) {
        int at = 0;
        for (Buffer piece : pieces) {
            piece.getBytes(body, at);
            at += piece.length();
        }
        pieces.clear();
        return body;
    }

    /** As {@link #await}, with the memory to parse it. */
    byte[] awaitJson() throws ApiException {
        byte[] body = await();
        long missing = HeapEstimate.upperBound(body) - reserved;
        if (!memory.canSpare(missing)) {
            missing = new HeapEstimate().add(body, 0, body.length).bytes() - reserved;
        }
        if (missing > FIXED_HEAP_BYTES / 4) {
            memory.require(missing);
            reserved += missing;
        }
        memory.countAsBody(reserved);
        return body;
    }

    /** Before a response that does not wait for the body: lets a little more pass unread, then hangs up. */
    void discardRest(HttpServerResponse response) {
        if (request.isEnded() || (declared == 0 && request.getHeader("transfer-encoding") == null)) {
            return;
        }
        stop(ApiException.invalid(400, "invalid_body", "the body was not wanted"));
        response.putHeader("connection", "close");
        request.resume();
        timer = context.owner()
                .setTimer(GRACE_MILLIS, unused -> request.connection().close());
    }

    private void ask(byte @Nullable [] room) {
        reading = true;
        allowed = Math.max(allowed, declared);
        if (arrived.isDone()) {
            return;
        }
        whole = room == null ? null : movePiecesTo(room);
        if ("100-continue".equalsIgnoreCase(request.getHeader("expect"))) {
            request.response().writeContinue();
        }
        watchPace();
        readOn();
    }

    private void watchPace() {
        int before = size;
        timer = context.owner().setTimer(MINUTE_MILLIS, unused -> {
            if (size - before < BYTES_A_MINUTE) {
                stop(ApiException.invalid(408, "invalid_body", "less than 64 KiB of the body arrived in a minute"));
            } else {
                watchPace();
            }
        });
    }

    /** A body of unknown length is given its memory step by step. */
    private void readOn() {
        if (size <= allowed) {
            request.resume();
            return;
        }
        long more = size + size / 8L - reserved / HeapEstimate.PER_BYTE;
        CompletableFuture<?> unused = memory.grow(more * HeapEstimate.PER_BYTE)
                .thenAccept(answer -> context.runOnContext(nothing -> {
                    if (answer != MemoryBudget.Answer.GRANTED) {
                        stop(new OutOfBudgetException(answer));
                    } else if (!arrived.isDone()) {
                        reserved += more * HeapEstimate.PER_BYTE;
                        allowed = reserved / HeapEstimate.PER_BYTE;
                        readOn();
                    }
                }));
    }

    private void add(Buffer piece) {
        if (arrived.isDone()) {
            return;
        }
        if (whole == null) {
            pieces.add(piece);
        } else {
            piece.getBytes(whole, size);
        }
        size += piece.length();
        if (size > Json.MAX_BYTES) {
            stop(tooLarge());
        } else if (size > allowed) {
            request.pause();
            if (reading) {
                readOn();
            }
        }
    }

    private void stop(Exception refusal) {
        if (arrived.completeExceptionally(refusal)) {
            context.owner().cancelTimer(timer);
            pieces.clear();
            whole = null;
        }
    }

    private static ApiException tooLarge() {
        return ApiException.invalid(
                413, "invalid_body", "the body is larger than 32 MiB; send fewer or smaller attachments");
    }
}
