package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.model.ModelTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ModelsCommandTest {
    @TempDir
    Path home;

    private Command turnout(String... arguments) {
        return Command.run(home, Map.of(), arguments);
    }

    /** The built-in table as upstream would publish it, with one model at a new price. */
    private static String catalogue() {
        JsonNode providers = ModelTable.section("providers").deepCopy();
        providers.findParents("id").stream()
                .filter(entry -> entry.path("id").asString().equals("claude-haiku-4-5"))
                .forEach(entry -> entry.asObject()
                        .putObject("prices")
                        .put("input_mtok", 7)
                        .put("output_mtok", 8));
        return providers.toString();
    }

    @Test
    void showsWhatIsBelievedAndFromWhere() {
        assertThat(turnout("models", "GPT-5.5").out())
                .containsIgnoringWhitespaces(
                        "5 in, 30 out", "above 272,000 tokens", "flex tier", "128,000", "genai-prices", "dated 20");
        assertThat(turnout("models", "deepseek").out())
                .contains("deepseek-v4-pro")
                .doesNotContain("gpt-5.5");
        assertThat(turnout("models", "no-such").err()).contains("no known model", "models update");
    }

    @Test
    void anUpdateFromAnAddressPricesLaterTurnsAndKeepsItsTokenOutOfTheFile() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(catalogue().getBytes(UTF_8));
            }
        });
        server.start();
        try {
            assertThat(turnout(
                                    "models",
                                    "update",
                                    "--from",
                                    "http://127.0.0.1:" + server.getAddress().getPort() + "/data.json?token=hush")
                            .out())
                    .contains("Saved the prices");
        } finally {
            server.stop(0);
        }

        assertThat(Files.readString(home.resolve("prices.json"))).doesNotContain("hush");
        String routes = TestGateway.routes(Format.OPENAI_CHAT)
                .replaceFirst("weak = .*", "weak = { id = \"claude-haiku-4-5\", llm_client = \"fake\" }");
        try (TestGateway gateway = TestGateway.start(home, routes, Map.of("TURNOUT_HOME", home.toString()))) {
            gateway.provider.otherwise(request -> FakeReply.text("ok").usage(100_000, 0));
            assertThat(gateway.client
                            .ask(Format.OPENAI_CHAT, "direct", false)
                            .receipt()
                            .costUsd())
                    .isEqualByComparingTo("0.7");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<html>",
                "{}",
                "[]",
                "[{\"id\":\"a\",\"models\":[{\"id\":\"m\",\"prices\":{\"input_mtok\":-1,\"output_mtok\":1}}]}]"
            })
    void aBadFileLeavesThePricesAsTheyWere(String bad) throws IOException {
        Path file = Files.writeString(home.resolve("data.json"), "\uFEFF" + catalogue());
        turnout("models", "update", "--from", file.toString());
        Files.writeString(file, bad);

        assertThat(turnout("models", "update", "--from", file.toString()).err()).contains("the prices are unchanged");
        assertThat(turnout("models", "claude-haiku-4-5").out()).contains("7 in, 8 out", "data.json");
    }
}
