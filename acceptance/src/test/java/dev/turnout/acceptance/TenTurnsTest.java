package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.RecordedRequestsTest;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** With the routes that {@code init} writes, each recorded client works for ten turns, on both models, and nothing is refused. */
class TenTurnsTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ANTHROPIC_API_KEY",
                "OPENAI_API_KEY",
                "OPENROUTER_API_KEY",
                "GOOGLE_API_KEY",
                "DEEPSEEK_API_KEY",
                "NVIDIA_API_KEY ANTHROPIC_API_KEY"
            })
    void atEveryVendor(String variables) throws IOException {
        Map<String, String> keys =
                Stream.of(variables.split(" ")).collect(Collectors.toMap(name -> name, name -> "sk-secret"));
        Command.run(home, keys, "init");
        FakeProvider vendor = FakeProvider.builder().strict().start();
        // The fake is a proxy, so the addresses stay the vendors' own.
        String routes = "proxy = '" + vendor.url() + "'\n"
                + Files.readString(home.resolve("routes.toml")).replace("https://", "http://");
        try (TestGateway gateway =
                new TestGateway(home, vendor, routes, keys, ServerOptions.local(ClientTimeouts.DEFAULT))) {
            for (Path file : RecordedRequestsTest.recordings()) {
                if (file.toString().endsWith("first-turn.json")) {
                    converse(gateway, Json.MAPPER.readTree(file).asObject());
                }
            }
            assertThat(vendor.requestCount()).isEqualTo(40);
        }
    }

    private static void converse(TestGateway gateway, ObjectNode recording) {
        ObjectNode body =
                recording.withObjectProperty("body").put("stream", false).without("stream_options");
        ArrayNode history = body.withArrayProperty(body.has("input") ? "input" : "messages");
        for (int turn = 0; turn < 10; turn++) {
            boolean speaks = turn % 4 == 3;
            String thought = "Thought " + turn;
            gateway.provider.otherwise(request -> (speaks
                            ? FakeReply.text("So far, so good.")
                            : FakeReply.call(request.toolNames().getFirst(), "{}"))
                    .reasoning(thought));
            recording.withObjectProperty("headers").put("x-turnout-target", turn / 3 % 2 == 0 ? "weak" : "strong");

            TestClient.Response response = RecordedRequestsTest.send(gateway.client, recording);

            assertThat(gateway.provider.refusals())
                    .as("%s, turn %d", recording.path("path"), turn)
                    .isEmpty();
            assertThat(response.status()).as(response.body()).isEqualTo(200);
            append(history, response.json());
            if (speaks) {
                history.addObject().put("role", "user").put("content", "Go on.");
            }
        }
    }

    /** Adds a reply, and a result for its call, as a client of its format would. */
    private static void append(ArrayNode history, JsonNode reply) {
        if (reply.has("output")) {
            reply.path("output").forEach(history::add);
            reply.path("output")
                    .findValues("call_id")
                    .forEach(id -> history.addObject()
                            .put("type", "function_call_output")
                            .put("output", "ok")
                            .set("call_id", id));
        } else if (reply.has("choices")) {
            history.add(reply.at("/choices/0/message"));
            reply.at("/choices/0/message/tool_calls")
                    .forEach(call -> history.addObject()
                            .put("role", "tool")
                            .put("content", "ok")
                            .set("tool_call_id", call.path("id")));
        } else {
            history.addObject().put("role", "assistant").set("content", reply.path("content"));
            reply.path("content")
                    .findValues("id")
                    .forEach(id -> history.addObject()
                            .put("role", "user")
                            .putArray("content")
                            .addObject()
                            .put("type", "tool_result")
                            .put("content", "ok")
                            .set("tool_use_id", id));
        }
    }
}
