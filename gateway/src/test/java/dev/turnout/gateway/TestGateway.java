package dev.turnout.gateway;

import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assertions;

/**
 * The real gateway on a loopback port, with a ledger in a folder and a fake provider behind it. In its routes file,
 * {@code BASE_URL} stands for the provider's. Closing it fails the test if a turn or an upstream call is left open.
 */
public final class TestGateway implements AutoCloseable {
    public static final String PROVIDER_KEY = "sk-provider-0123456789";

    public static final FakeReply FINE = FakeReply.deltas("fine").usage(10, 1);
    public static final FakeReply STRIKE =
            FakeReply.text("{\"escalate\":true,\"reason\":\"it loops\"}").usage(100, 10);

    public final FakeProvider provider;
    public final Ledger ledger;
    public final Gateway gateway;
    public final URI origin;
    public final TestClient client;
    private final RoutesFile file;
    private final BlockingQueue<Receipt> finished = new LinkedBlockingQueue<>();
    private volatile Duration skew;

    /** {@code PROVIDER_KEY} is always in the environment. The provider is closed with the gateway. */
    public TestGateway(
            Path folder, FakeProvider provider, String routes, Map<String, String> variables, ServerOptions options) {
        this(folder, provider, routes, variables, options, Duration.ZERO);
    }

    private TestGateway(
            Path folder,
            FakeProvider provider,
            String routes,
            Map<String, String> variables,
            ServerOptions options,
            Duration firstSkew) {
        this.provider = provider;
        skew = firstSkew;
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("PROVIDER_KEY", PROVIDER_KEY);
        InstantSource clock = () -> Instant.now().plus(skew);
        file = new RoutesFile(
                folder.resolve("routes.toml"), environment, getClass().getClassLoader(), clock);
        write(routes);
        ledger = Ledger.open(
                Objects.requireNonNullElse(
                        file.accounting().store(), folder.resolve("turnout.db").toString()),
                clock);
        gateway = new Gateway(file.load(), ledger, clock, options);
        gateway.engine().observe(report -> finished.add(report.receipt()));
        gateway.addDashboard(new Home(folder, environment));
        origin = gateway.listen();
        client = new TestClient(origin);
    }

    /** A gateway whose clock starts at this time. */
    public static TestGateway at(Instant time, Path folder, FakeProvider provider, String routes) {
        return new TestGateway(
                folder,
                provider,
                routes,
                Map.of(),
                ServerOptions.local(ClientTimeouts.DEFAULT),
                Duration.between(Instant.now(), time));
    }

    /** A gateway before a strict provider. */
    public static TestGateway start(Path folder, String routes) {
        return start(folder, routes, Map.of());
    }

    public static TestGateway start(Path folder, String routes, Map<String, String> variables) {
        return new TestGateway(
                folder,
                FakeProvider.builder().strict().start(),
                routes,
                variables,
                ServerOptions.local(ClientTimeouts.DEFAULT));
    }

    /**
     * A routes file in which the targets weak, strong and judge (the models weak-model and so on) speak this format.
     * The route "auto" escalates; "direct" passes through to weak.
     */
    public static String routes(Format format) {
        return routes(format, "", "");
    }

    /** The same, with further keys for the client and for both routes. */
    public static String routes(Format format, String clientKeys, String routeKeys) {
        return """
                schema_version = 1

                [llm_clients.fake]
                format = "%s"
                base_url = "BASE_URL"
                api_key_env = "PROVIDER_KEY"
                %s

                [targets]
                weak = { id = "weak-model", llm_client = "fake", price = { input = 1, output = 2, cache_read = 0.1 } }
                strong = { id = "strong-model", llm_client = "fake", price = { input = 10, output = 20, cache_read = 1 } }
                judge = { id = "judge-model", llm_client = "fake", price = { input = 0.5, output = 1 } }

                [routes.auto]
                id = "auto"
                type = "llm_classifier"
                weak_target = "weak"
                strong_target = "strong"
                classifier_target = "judge"
                escalation = {}
                %3$s

                [routes.direct]
                id = "direct"
                type = "passthrough"
                target = "weak"
                %3$s
                """.formatted(format.key(), clientKeys, routeKeys);
    }

    public void reload(String routes) {
        write(routes);
        gateway.engine().reload(file.load());
    }

    /** Moves the gateway's clock forward. */
    public synchronized void advance(Duration time) {
        skew = skew.plus(time);
    }

    /** The next receipt to become complete. */
    public Receipt takeReceipt() throws InterruptedException {
        Receipt receipt = finished.poll(30, TimeUnit.SECONDS);
        Assertions.assertNotNull(receipt, "no turn finished");
        return receipt;
    }

    /** Waits until every turn and background judge has finished. */
    public void awaitIdle() {
        Assertions.assertTrue(gateway.engine().open().awaitNone(Duration.ofSeconds(30)), "a turn was left open");
    }

    @Override
    public void close() {
        try (provider;
                ledger;
                gateway;
                client) {
            awaitIdle();
            provider.awaitIdle();
            Assertions.assertEquals(0, ledger.accounts().openReservations(), "a reservation was left open");
        }
    }

    private void write(String routes) {
        try {
            Files.writeString(
                    file.path(), routes.replace("BASE_URL", provider.baseUrl().toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
