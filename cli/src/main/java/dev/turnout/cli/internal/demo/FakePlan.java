package dev.turnout.cli.internal.demo;

import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.wire.internal.Json;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServerRequest;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A made-up provider's account service: a plan with three gauges, and its keep-going switch. */
final class FakePlan implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final Instant start = Instant.now();
    private final int port;
    private boolean keepGoing;

    FakePlan() {
        port = vertx.createHttpServer()
                .requestHandler(this::answer)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    private void answer(HttpServerRequest request) {
        request.bodyHandler(body -> {
            if (UpstreamPlans.SWITCH.equals(request.path())) {
                keepGoing =
                        Json.MAPPER.readTree(body.getBytes()).path("enabled").asBoolean();
            }
            List<Gauge> gauges = List.of(
                    new Gauge("day", false, "Today", 2300, start.plus(Duration.ofHours(9))),
                    new Gauge("week", false, "This week", 6400, start.plus(Duration.ofHours(75))),
                    new Gauge("top_tier", true, "Top-tier models", 8700, start.plus(Duration.ofHours(75))));
            request.response()
                    .end(new UsageWindow(gauges, keepGoing, new BigDecimal("12.50"), null)
                            .account()
                            .toString());
        });
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
