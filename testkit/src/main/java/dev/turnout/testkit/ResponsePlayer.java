package dev.turnout.testkit;

import dev.turnout.testkit.Event.Kind;
import dev.turnout.testkit.FakeReply.Fault;
import dev.turnout.testkit.Payload.Piece;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Writes one answer to its socket, with its delays and faults. Everything here runs on the socket's event loop. */
final class ResponsePlayer {
    /** Events that need no wait between them share a write, up to this size. */
    private static final int BATCH_BYTES = 16 * 1024;

    private final Context context;
    private final HttpServerResponse response;
    private final RequestLog traffic;
    private final ResolvedReply answer;
    private final FakeReply reply;
    private final Payload payload;
    private @Nullable Fault fault;
    private Runnable cancelWait = () -> {};
    private Buffer batch = Buffer.buffer();
    private int index;
    private int repeats;
    private long sequence;
    private long deltas;
    private long sent;
    private boolean over;

    ResponsePlayer(Context context, HttpServerResponse response, RequestLog traffic, ResolvedReply answer) {
        this.context = context;
        this.response = response;
        this.traffic = traffic;
        this.answer = answer;
        this.reply = answer.reply();
        this.payload = Payload.of(answer);
        this.fault = reply.fault;
    }

    void start() {
        response.closeHandler(closed -> finish(true));
        if (response.closed()) {
            finish(true);
        } else if (reply.gate == null) {
            after(reply.delay, this::begin);
        } else {
            hold(reply.gate, () -> after(reply.delay, this::begin));
        }
    }

    private void begin() {
        if (reply.hangsUp) {
            cut();
            return;
        }
        if (payload.billed()) {
            traffic.bill(answer.request().model(), answer.usage());
        }
        response.setStatusCode(payload.status()).putHeader("content-type", payload.contentType());
        reply.headers.forEach(response::putHeader);
        response.setChunked(payload.chunked());
        play();
    }

    private void play() {
        while (index < payload.pieces().size()) {
            Piece piece = payload.pieces().get(index);
            if (repeats >= piece.times()) {
                index++;
                repeats = 0;
            } else if (fault != null && isDue(piece)) {
                strike(fault);
                return;
            } else if (add(piece)) {
                flush(() -> after(piece.kind() == Kind.DELTA ? reply.pace : Duration.ZERO, this::play));
                return;
            }
        }
        if (fault != null && reply.raw != null) {
            strike(fault);
        } else {
            end();
        }
    }

    private boolean isDue(Piece next) {
        return next.kind() == Kind.CLOSING || (next.kind() != Kind.OPENING && deltas >= reply.faultAfter);
    }

    /** Returns whether the batch must now be written. */
    private boolean add(Piece piece) {
        batch.appendBytes(piece.bytes().apply(sequence++));
        repeats++;
        if (piece.kind() == Kind.DELTA) {
            deltas++;
            if (reply.raw != null || !reply.pace.isZero()) {
                return true;
            }
        }
        return payload.chunked() && batch.length() >= BATCH_BYTES;
    }

    private void strike(Fault struck) {
        fault = null;
        switch (struck) {
            case Fault.Cut() -> flush(this::cut);
            case Fault.End() -> end();
            case Fault.Stall(Gate gate) -> flush(() -> hold(gate, this::play));
            case Fault.Fail(FakeError error) -> {
                ReplyFormat dialect = ReplyFormat.of(answer.request().api());
                batch.appendString(dialect.frame(dialect.errorEvent(error), sequence));
                end();
            }
        }
    }

    /** Goes on only once the socket has taken the bytes, which is all the back-pressure there is. */
    private void flush(Runnable next) {
        response.write(takeBatch()).onComplete(written -> {
            if (written.succeeded()) {
                resume(next);
            } else {
                finish(true);
            }
        });
    }

    private Buffer takeBatch() {
        Buffer full = batch;
        batch = Buffer.buffer();
        sent += full.length();
        answer.request().sent(sent);
        return full;
    }

    private void after(Duration delay, Runnable next) {
        if (delay.isZero()) {
            next.run();
            return;
        }
        long timer = context.owner().setTimer(Math.max(1, delay.toMillis()), fired -> next.run());
        cancelWait = () -> context.owner().cancelTimer(timer);
    }

    private void hold(Gate gate, Runnable next) {
        Runnable waiter = () -> resume(next);
        cancelWait = () -> gate.leave(waiter);
        gate.enter(waiter);
    }

    private void resume(Runnable next) {
        context.runOnContext(turn -> {
            if (!over) {
                next.run();
            }
        });
    }

    private void end() {
        Buffer last = takeBatch();
        // Counted as over first, so that a client that has its answer never sees the exchange still open.
        finish(false);
        response.end(last);
    }

    private void cut() {
        finish(false);
        response.reset(2); // HTTP/2's INTERNAL_ERROR; over HTTP/1.1 this closes the socket.
    }

    private void finish(boolean byClient) {
        if (!over) {
            over = true;
            cancelWait.run();
            traffic.ended(byClient);
            answer.request().ended(byClient);
        }
    }
}
