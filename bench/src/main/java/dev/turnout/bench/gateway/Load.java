package dev.turnout.bench.gateway;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Sends Chat requests to a loopback port. Any answer that is not whole and right ends the benchmark. */
final class Load implements AutoCloseable {
    /** What every request carries. LiteLLM alone checks it, and does not start without one. */
    static final String KEY = "sk-" + UUID.randomUUID();

    private static final int LANES = 16;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Context context = vertx.getOrCreateContext();
    private final HttpClientAgent http = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(10_000));

    /** The server's CPU time per request in microseconds, with 16 requests at a time in as many sessions. */
    double cpuMicros(Server server, Buffer body, Duration time) {
        Duration before = server.cpu();
        int requests = run(server.port, body, LANES, time, 1).size();
        return server.cpu().minus(before).toNanos() / 1e3 / requests;
    }

    /** Each request's time in microseconds, one at a time, for at least this long and this many. */
    List<Double> latencies(int port, Buffer body, Duration time, int requests) {
        return run(port, body, 1, time, requests);
    }

    /** Sends this many requests, each in the session that its number gives. */
    void send(int port, Buffer body, int count, IntFunction<String> sessions) {
        AtomicInteger sent = new AtomicInteger();
        lanes(LANES, lane -> {
            int number = sent.getAndIncrement();
            return number < count ? exchange(port, body, sessions.apply(number), text -> {}) : null;
        });
    }

    /** Starts one request, and shows each piece of its answer to a watcher. */
    CompletableFuture<Void> watch(int port, Buffer body, String session, Consumer<String> watcher) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        context.runOnContext(unused ->
                exchange(port, body, session, watcher).onComplete(done::complete, done::completeExceptionally));
        return done;
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    /** Keeps this many requests going for some time, and until enough have ended. Gives their times. */
    List<Double> run(int port, Buffer body, int lanes, Duration time, int requests) {
        long end = System.nanoTime() + time.toNanos();
        List<Double> micros = new ArrayList<>();
        lanes(lanes, lane -> {
            long start = System.nanoTime();
            return start > end && micros.size() >= requests
                    ? null
                    : exchange(port, body, "lane-" + lane, text -> {})
                            .andThen(unused -> micros.add((System.nanoTime() - start) / 1e3));
        });
        return micros;
    }

    /** Keeps each lane busy until it is given no more to do. */
    private void lanes(int count, IntFunction<@Nullable Future<Void>> next) {
        List<CompletableFuture<Void>> lanes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int lane = i;
            lanes.add(new CompletableFuture<>());
            CompletableFuture<Void> done = lanes.getLast();
            context.runOnContext(unused -> drive(lane, next, done));
        }
        CompletableFuture.allOf(lanes.toArray(CompletableFuture[]::new)).join();
    }

    private static void drive(int lane, IntFunction<@Nullable Future<Void>> next, CompletableFuture<Void> done) {
        Future<Void> exchange = next.apply(lane);
        if (exchange == null) {
            done.complete(null);
        } else {
            exchange.onComplete(unused -> drive(lane, next, done), done::completeExceptionally);
        }
    }

    private Future<Void> exchange(int port, Buffer body, String session, Consumer<String> watcher) {
        return http.request(HttpMethod.POST, port, "127.0.0.1", "/v1/chat/completions")
                .compose(request -> request.putHeader("content-type", "application/json")
                        .putHeader("authorization", "Bearer " + KEY)
                        .putHeader("x-switchyard-session-id", session)
                        .send(body))
                .compose(response -> {
                    StringBuilder answer = new StringBuilder();
                    return response.handler(piece -> {
                                String text = piece.toString();
                                answer.append(text);
                                watcher.accept(text);
                            })
                            .end()
                            .compose(unused -> response.statusCode() == 200 && answer.indexOf(Workload.LAST_WORD) >= 0
                                    ? Future.succeededFuture()
                                    : Future.failedFuture("HTTP " + response.statusCode() + ": " + answer));
                });
    }
}
