package dev.turnout.engine.toy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.turnout.engine.Turnout;
import dev.turnout.routing.Strategy;
import dev.turnout.wire.Format;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new protocol needs one package and one registration. */
class ToyProtocolTest {
    @Test
    void aRouteReachesItWithItsOwnAddressKeyAndBill(@TempDir Path home) throws Exception {
        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            received.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().get("toy-key") + " "
                    + exchange.getRequestHeaders().get("authorization") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, 0);
            try (exchange) {
                exchange.getResponseBody()
                        .write("{\"said\": \"Blue light scatters.\", \"used\": [1000, 10]}".getBytes(UTF_8));
            }
        });
        server.start();
        try (Turnout turnout = Turnout.builder()
                .environment(Map.of("TURNOUT_HOME", home.toString(), "KEY", "dummy-key"))
                .client(
                        "toy",
                        new Format("toy"),
                        "http://127.0.0.1:" + server.getAddress().getPort() + "/api",
                        "KEY")
                .target("small", "toy", "small-1")
                .with("targets.small.price", Map.of("input", 1, "output", 100))
                .route("auto", Strategy.of("passthrough").with("target", "small"))
                .open()) {
            Turnout.Answer answer = turnout.route("auto").call("Why?");

            assertThat(received).containsExactly("/api/say/small-1 [dummy-key] null {\"lines\":[\"Why?\"]}");
            assertThat(answer.reply().text()).isEqualTo("Blue light scatters.");
            assertThat(answer.receipt().costUsd()).isEqualByComparingTo("0.002");
        } finally {
            server.stop(0);
        }
    }
}
