package dev.turnout.gateway.internal.http;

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

/** A request's body. Only its first bytes are read until someone who has checked the caller asks for it. */
final class Upload {
    private static final int UNASKED_BYTES = 64 * 1024;
    private static final long SILENCE_MILLIS = 60_000;

    /** A refused client may still be sending, and would miss our answer if we hung up at once. */
    private static final long GRACE_MILLIS = 5_000;

    private final HttpServerRequest request;
    private final Context context;
    private final long declared;
    private final List<Buffer> pieces = new ArrayList<>();
    private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
    private int size;
    private boolean asked;
    private long timer = -1;

    Upload(HttpServerRequest request, Context context) {
        this.request = request;
        this.context = context;
        String length = request.getHeader("content-length");
        declared = length == null ? 0 : Long.parseLong(length.strip());
        request.handler(this::add);
        request.exceptionHandler(e -> stop(Refusal.invalid(400, "invalid_body", "the body did not arrive whole")));
        request.endHandler(unused -> {
            context.owner().cancelTimer(timer);
            arrived.complete(true);
        });
    }

    byte[] await() throws Refusal {
        if (declared > Json.MAX_BYTES) {
            throw tooLarge();
        }
        if (!arrived.isDone()) {
            context.runOnContext(unused -> ask());
        }
        try {
            arrived.join();
        } catch (CompletionException e) {
            throw (Refusal) Objects.requireNonNull(e.getCause());
        }
        byte[] body = new byte[size];
        int at = 0;
        for (Buffer piece : pieces) {
            piece.getBytes(body, at);
            at += piece.length();
        }
        pieces.clear();
        return body;
    }

    /** Before a response that does not wait for the body: lets a little more pass unread, then hangs up. */
    void discardRest(HttpServerResponse response) {
        if (request.isEnded() || (declared == 0 && request.getHeader("transfer-encoding") == null)) {
            return;
        }
        stop(Refusal.invalid(400, "invalid_body", "the body was not wanted"));
        response.putHeader("connection", "close");
        request.resume();
        timer = context.owner()
                .setTimer(GRACE_MILLIS, unused -> request.connection().close());
    }

    private void ask() {
        asked = true;
        if (arrived.isDone()) {
            return;
        }
        if ("100-continue".equalsIgnoreCase(request.getHeader("expect"))) {
            request.response().writeContinue();
        }
        watchSilence(-1);
        request.resume();
    }

    private void watchSilence(int sizeBefore) {
        int now = size;
        if (now == sizeBefore) {
            stop(Refusal.invalid(408, "invalid_body", "no more of the body arrived for a minute"));
        } else {
            timer = context.owner().setTimer(SILENCE_MILLIS, unused -> watchSilence(now));
        }
    }

    private void add(Buffer piece) {
        if (arrived.isDone()) {
            return;
        }
        size += piece.length();
        pieces.add(piece);
        if (size > Json.MAX_BYTES) {
            stop(tooLarge());
        } else if (!asked && size > UNASKED_BYTES) {
            request.pause();
        }
    }

    private void stop(Refusal refusal) {
        if (arrived.completeExceptionally(refusal)) {
            context.owner().cancelTimer(timer);
            pieces.clear();
        }
    }

    private static Refusal tooLarge() {
        return Refusal.invalid(
                413, "invalid_body", "the body is larger than 32 MiB; send fewer or smaller attachments");
    }
}
