package dev.turnout.engine.internal.http;

import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.Json;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request whose response is wanted whole. */
public final class Fetch {
    /** How it ended. */
    public sealed interface Result {}

    /** A response of any status. */
    public record Response(int status, Map<String, String> headers, Buffer body) implements Result {}

    /** No whole response. */
    public record Broken(TransportError transportError) implements Result {}

    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final HttpTransfer transfer;

    public Fetch(HttpTransport transport, Context context, OutgoingRequest request) {
        transfer = transport.send(context, request, new Collector(result));
    }

    public Result await() {
        return result.join();
    }

    public void cancel() {
        transfer.cancel();
    }

    private static final class Collector implements HttpTransfer.Listener {
        private final CompletableFuture<Result> result;
        private final Buffer body = Buffer.buffer();
        private final HeapEstimate estimate = new HeapEstimate();
        private @Nullable HttpTransfer transfer;
        private Map<String, String> headers = Map.of();
        private int status;

        Collector(CompletableFuture<Result> result) {
            this.result = result;
        }

        @Override
        public void head(HttpTransfer transfer, int status, Map<String, String> headers) {
            this.transfer = transfer;
            this.status = status;
            this.headers = headers;
        }

        @Override
        public void data(Buffer bytes) {
            estimate.add(bytes.getBytes(), 0, bytes.length());
            if (body.appendBuffer(bytes).length() > Json.MAX_BYTES && transfer != null) {
                transfer.abort(TransportError.Cause.TOO_LARGE, "the response is larger than 32 MiB");
            }
        }

        @Override
        public void end() {
            result.complete(new Response(status, headers, body));
        }

        @Override
        public void broke(TransportError transportError) {
            result.complete(new Broken(transportError));
        }

        @Override
        public long heapBytes() {
            return result.getNow(null) instanceof Broken ? 0 : estimate.bytes();
        }
    }
}
