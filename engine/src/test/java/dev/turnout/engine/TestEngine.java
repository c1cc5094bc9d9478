package dev.turnout.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.engine.internal.EmbeddedEngine;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.EngineRequest;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.request.ClientRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;

/** The real engine, with a ledger in a folder and a strict fake provider behind it. Its one route passes through to weak. */
final class TestEngine implements AutoCloseable {
    static final String PROVIDER_KEY = "sk-provider-0123456789";
    static final FakeReply FINE = FakeReply.deltas("fine").usage(10, 1);
    static final FakeReply DOWN = FakeReply.error(503, "down").header("retry-after-ms", "1");

    final FakeProvider provider = FakeProvider.builder().strict().start().otherwise(request -> FINE);
    private final EmbeddedEngine embedded;
    private volatile Duration skew = Duration.ZERO;

    /** A turn's receipt, and its failure if it had one. */
    record Result(Receipt receipt, CallException failure) {
        int status() {
            return failure == null ? 200 : failure.status();
        }
    }

    /** The variables KEY, A and B hold keys. */
    TestEngine(Path folder, String clientKeys, String routeKeys) {
        InstantSource clock = () -> Instant.now().plus(skew);
        Path file = folder.resolve("routes.toml");
        String routes = """
                schema_version = 1
                [llm_clients.fake]
                format = "openai_chat"
                base_url = "%s"
                %s
                [targets]
                weak = { id = "weak-model", llm_client = "fake", price = { input = 1, output = 2 } }
                strong = { id = "strong-model", llm_client = "fake", price = { input = 10, output = 20 } }
                [routes.direct]
                id = "direct"
                type = "passthrough"
                target = "weak"
                %s
                """.formatted(
                        provider.baseUrl(),
                        clientKeys.contains("api_key_env") ? clientKeys : "api_key_env = 'KEY'\n" + clientKeys,
                        routeKeys);
        try {
            Files.writeString(file, routes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RoutesConfig config = new RoutesFile(
                        file,
                        Map.of("KEY", PROVIDER_KEY, "A", "key-a", "B", "key-b"),
                        getClass().getClassLoader(),
                        clock)
                .load();
        embedded = EmbeddedEngine.open(config, folder.resolve("turnout.db").toString(), folder, clock);
    }

    /** Runs one turn, as a client over HTTP would ask for it. */
    Result ask() {
        Engine engine = embedded.engine();
        byte[] body =
                "{\"model\": \"direct\", \"messages\": [{\"role\": \"user\", \"content\": \"hello\"}]}".getBytes(UTF_8);
        EngineRequest request = new EngineRequest(
                EngineRequest.Kind.BUFFERED,
                engine.config().routes().all().getFirst(),
                Request.from(ClientRequest.parse(Format.OPENAI_CHAT, body)),
                ClientIdentity.NONE,
                null,
                null,
                SpendingLimit.UNLIMITED,
                Map.of());
        try {
            TurnResult<HostCall> result =
                    engine.newTurn(request, null, bytes -> {}).execute();
            return new Result(
                    result.receipt(), result instanceof TurnResult.Failed<HostCall> failed ? failed.failure() : null);
        } catch (CallException e) {
            throw new AssertionError(e);
        }
    }

    synchronized void advance(Duration time) {
        skew = skew.plus(time);
    }

    @Override
    public void close() {
        try (provider;
                embedded) {
            assertThat(embedded.engine().open().awaitNone(Duration.ofSeconds(30)))
                    .as("every turn has ended")
                    .isTrue();
            provider.awaitIdle();
        }
    }
}
