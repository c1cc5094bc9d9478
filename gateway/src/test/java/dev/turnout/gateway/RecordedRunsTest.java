package dev.turnout.gateway;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeCall;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Plays the recorded customer-service runs of tau2-bench through the gateway. */
class RecordedRunsTest {
    private static final int AT_ONCE = 8;

    @Test
    @Timeout(600)
    void interleavedRunsKeepTheirOwnSessionsAndTheirRecordedTokens(@TempDir Path folder) throws Exception {
        Path file = Path.of(System.getProperty("turnout.shared"), "data", "tau2-retail.jsonl.gz");
        assumeTrue(Files.exists(file), "the recorded runs are not here");
        Map<String, FakeReply> due = new ConcurrentHashMap<>();
        FakeProvider provider = FakeProvider.builder()
                .recording(0)
                .start()
                .script("weak-model", request -> due.remove(request.header("x-request-id")))
                .always("judge-model", FakeReply.text("{\"escalate\":false,\"reason\":\"on track\"}"));
        List<Future<String>> sessions = new ArrayList<>();
        try (TestGateway gateway = new TestGateway(
                        folder,
                        provider,
                        TestGateway.routes(OPENAI_CHAT),
                        Map.of(),
                        ServerOptions.local(ClientTimeouts.DEFAULT));
                ExecutorService players = Executors.newFixedThreadPool(AT_ONCE);
                BufferedReader lines = new BufferedReader(
                        new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8))) {
            for (JsonNode task : lines.lines().map(Json.MAPPER::readTree).toList()) {
                for (JsonNode run : task.path("runs")) {
                    String name = "run-" + sessions.size();
                    sessions.add(
                            players.submit(() -> play(gateway, due, name, task.path("tools"), run.path("messages"))));
                }
            }
        }
        List<String> ids = new ArrayList<>();
        for (Future<String> session : sessions) {
            ids.add(session.get());
        }
        assertThat(ids).hasSize(311);
        assertThat(Set.copyOf(ids)).hasSize(311);
    }

    /** Returns the session that the run ended in. Runs that begin alike may swap ids until they differ. */
    private static String play(
            TestGateway gateway, Map<String, FakeReply> due, String name, JsonNode tools, JsonNode messages) {
        ObjectNode request = Json.object().put("model", "auto").set("tools", tools);
        ArrayNode history = request.putArray("messages");
        List<String> sessions = new ArrayList<>();
        for (JsonNode message : messages) {
            JsonNode usage = message.path("usage");
            if (usage.isObject()) {
                long cached = usage.at("/prompt_tokens_details/cached_tokens").asLong(0);
                long input = usage.path("prompt_tokens").asLong() - cached;
                long output = usage.path("completion_tokens").asLong();
                due.put(name, reply(message).usage(new FakeUsage(input, cached, 0, 0, output, 0)));

                Receipt receipt = gateway.client
                        .post(
                                "/v1/chat/completions",
                                request.put("stream", sessions.size() % 2 == 0),
                                "x-request-id",
                                name)
                        .receipt();

                assertThat(receipt.calls().getFirst().usage()).isEqualTo(new Usage(input, cached, 0, 0, output, 0));
                sessions.add(receipt.session());
            }
            history.add(((ObjectNode) message).without("usage"));
        }
        assertThat(Set.copyOf(sessions.subList(Math.min(2, sessions.size() - 1), sessions.size())))
                .hasSize(1);
        return sessions.getLast();
    }

    private static FakeReply reply(JsonNode message) {
        FakeCall[] calls = message.path("tool_calls")
                .valueStream()
                .map(call -> FakeCall.of(
                                call.at("/function/name").asString(),
                                call.at("/function/arguments").asString())
                        .withId(call.path("id").asString()))
                .toArray(FakeCall[]::new);
        if (!message.path("content").isString()) {
            return FakeReply.calls(calls);
        }
        FakeReply reply = FakeReply.deltas(message.path("content").asString());
        for (FakeCall call : calls) {
            reply = reply.andCall(call);
        }
        return reply;
    }
}
