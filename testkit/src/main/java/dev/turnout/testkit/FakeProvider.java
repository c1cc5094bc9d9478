package dev.turnout.testkit;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServerOptions;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A model provider on a loopback socket that speaks Chat, Responses and Messages and answers as scripted.
 *
 * <pre>{@code
 * try (FakeProvider provider = FakeProvider.start()) {
 *     provider.enqueue("small", FakeReply.call("read", "{}"), FakeReply.text("Done."));
 *     runAgent(provider.baseUrl());
 *     assertEquals(List.of("read"), provider.takeRequest().toolNames());
 * }
 * }</pre>
 *
 * <p>Safe to use from any thread. A method that waits fails with an {@link AssertionError} after 30 seconds.
 */
public final class FakeProvider implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final Scripts scripts = new Scripts();
    private final RequestLog traffic;
    private final Vertx vertx;
    private final boolean tls;
    private final int port;

    private FakeProvider(Builder builder) {
        traffic = new RequestLog(builder.recording);
        tls = builder.tls;
        HttpServerOptions options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true)
                .setMaxHeaderSize(64 * 1024)
                .setAcceptBacklog(4096);
        if (tls) {
            options.setSsl(true).setUseAlpn(true).setKeyCertOptions(LoopbackCertificate.INSTANCE.keys());
        }
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        try {
            port = listen(options, builder);
        } catch (RuntimeException e) {
            vertx.close();
            throw e;
        }
    }

    /** Starts a lenient provider on a free port. */
    public static FakeProvider start() {
        return builder().start();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The origin, such as {@code http://127.0.0.1:4321}. */
    public String url() {
        return (tls ? "https://" : "http://") + HOST + ":" + port;
    }

    /** The origin with {@code /v1}. */
    public String baseUrl() {
        return url() + "/v1";
    }

    public int port() {
        return port;
    }

    /** The certificate that a client must trust. */
    public String certificatePem() {
        if (!tls) {
            throw new IllegalStateException("This provider serves plain HTTP: start it with tls()");
        }
        return LoopbackCertificate.INSTANCE.pem();
    }

    /** Queues replies for a model. Each is served once, ahead of any script. */
    public FakeProvider enqueue(String model, FakeReply... replies) {
        scripts.enqueue(model, List.of(replies));
        return this;
    }

    /** Gives this reply whenever the model's queue is empty. */
    public FakeProvider always(String model, FakeReply reply) {
        return script(model, request -> reply);
    }

    /** Answers whenever the model's queue is empty. Scripts run one at a time and must not block: use a {@link Gate}. */
    public FakeProvider script(String model, Function<ReceivedRequest, FakeReply> script) {
        scripts.set(model, script);
        return this;
    }

    /** Answers for every model that has no reply of its own. Without this, those get a 404. */
    public FakeProvider otherwise(Function<ReceivedRequest, FakeReply> script) {
        scripts.otherwise(script);
        return this;
    }

    /** Scripts the token-count and compact endpoints, which need none. The count is the reply's prompt usage. */
    public FakeProvider helpers(Function<ReceivedRequest, FakeReply> script) {
        scripts.helpers(script);
        return this;
    }

    /** The oldest request not yet taken; waits for one. */
    public ReceivedRequest takeRequest() {
        return traffic.take(request -> true, "a request");
    }

    public ReceivedRequest takeRequest(String model) {
        return traffic.take(request -> request.model().equals(model), "a request for " + model);
    }

    /** The recorded requests, taken or not, oldest first. */
    public List<ReceivedRequest> requests() {
        return traffic.recorded();
    }

    public List<ReceivedRequest> requests(String model) {
        return requests().stream().filter(r -> r.model().equals(model)).toList();
    }

    /** Every request so far, recorded or not. */
    public long requestCount() {
        return traffic.requests();
    }

    /** The latest 100 errors that no script asked for: a broken strict rule, a missing reply, a script that threw. */
    public List<String> refusals() {
        return traffic.refusals();
    }

    /** The usage of every answer that was begun, in full, whether or not it was reported or read to the end. */
    public FakeUsage billed() {
        return traffic.billed().values().stream().reduce(FakeUsage.ZERO, FakeUsage::plus);
    }

    public FakeUsage billed(String model) {
        return traffic.billed().getOrDefault(model, FakeUsage.ZERO);
    }

    /** How many clients left before their reply had ended. */
    public long disconnects() {
        return traffic.disconnects();
    }

    /** Requests whose replies have not ended. */
    public int openExchanges() {
        return traffic.exchanges();
    }

    public int openConnections() {
        return traffic.connections();
    }

    public void awaitRequests(long count) {
        traffic.await(t -> t.requests() >= count, count + " requests");
    }

    /** Blocks until no exchange is open. */
    public void awaitIdle() {
        traffic.await(t -> t.exchanges() == 0, "every exchange to end");
    }

    public void awaitNoConnections() {
        traffic.await(t -> t.connections() == 0, "every connection to close");
    }

    @Override
    public void close() {
        await(vertx.close(), "the fake provider to stop");
    }

    private int listen(HttpServerOptions options, Builder builder) {
        Consumer<ReceivedRequest> rules = builder.strict ? StrictRules::check : request -> {};
        var listening = vertx.createHttpServer(options)
                .connectionHandler(connection -> {
                    traffic.connected(1);
                    connection.closeHandler(closed -> traffic.connected(-1));
                })
                // Clients that reset their sockets are what this server is for.
                .exceptionHandler(reset -> {})
                .requestHandler(new RequestHandler(rules, scripts, traffic))
                .listen(builder.port, HOST);
        return await(listening, "the fake provider to listen on port " + builder.port)
                .actualPort();
    }

    private static <T> T await(Future<T> future, String what) {
        return WaitLimit.await(future.toCompletionStage().toCompletableFuture(), what);
    }

    /** The settings that cannot change once the provider runs. */
    public static final class Builder {
        private int port;
        private int recording = 1000;
        private boolean strict;
        private boolean tls;

        private Builder() {}

        public Builder port(int port) {
            this.port = port;
            return this;
        }

        /** Keeps the latest {@code requests} requests, within 64 MiB of bodies. 0 keeps none; the default is 1,000. */
        public Builder recording(int requests) {
            if (requests < 0) {
                throw new IllegalArgumentException("recording must be 0 or more, not " + requests);
            }
            this.recording = requests;
            return this;
        }

        /** Refuses what the real APIs refuse. */
        public Builder strict() {
            this.strict = true;
            return this;
        }

        /** Serves HTTPS, with HTTP/2 on offer, under a self-signed certificate. */
        public Builder tls() {
            this.tls = true;
            return this;
        }

        public FakeProvider start() {
            return new FakeProvider(this);
        }
    }
}
