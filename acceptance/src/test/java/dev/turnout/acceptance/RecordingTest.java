package dev.turnout.acceptance;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.gateway.RecordedRequestsTest;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.gateway.internal.recorder.SessionRecorder;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.recording.RecordedMessage;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code serve --record}, its scores, and the replay of what it wrote. */
class RecordingTest {
    private static final String SESSION = "x-session-id";

    @TempDir
    Path home;

    private TestGateway gateway;
    private SessionRecorder recorder;

    @AfterEach
    void stop() {
        gateway.close();
        recorder.close();
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void aConversationWithoutAHeaderIsOneRunThatNamesEachModel(Format format) {
        start("");

        String session = escalate(format);
        assertThat(score(session, "{\"score\": 0.5}").status()).isEqualTo(200);

        RecordedTask task = recorded().getFirst();
        RecordedRun run = task.runs().getFirst();
        assertThat(task.id()).isEqualTo(session);
        assertThat(texts(run)).containsExactly("one", "Weak.", "two", "Strong.", "three", "Strong.");
        assertThat(run.messages())
                .extracting(RecordedMessage::model)
                .containsExactly(null, "weak-model", null, "strong-model", null, "strong-model");
        assertThat(run.score()).isEqualTo(0.5);
        // Two weak replies, two verdicts and two strong replies.
        assertThat(run.costUsd()).isEqualByComparingTo("0.00276");
        assertThat(run.messages().get(1).costUsd()).isEqualByComparingTo("0.00012");
    }

    @Test
    void liveTrafficReplaysAsDecisionsAndCostWithoutAScore() {
        start("");
        score(escalate(OPENAI_CHAT), "{\"score\": 1}");
        recorded();

        JsonNode found = replay("auto");

        assertThat(found.get("policies")
                        .valueStream()
                        .map(policy -> policy.get("name").asString()))
                .containsExactly("weak", "strong", "recorded", "route");
        assertThat(found.get("policies")).allMatch(policy -> policy.get("score").isNull());
        assertThat(found.get("policies")
                        .valueStream()
                        .map(policy -> policy.get("cost_usd_per_task").doubleValue()))
                .containsExactly(0.00036, 0.0036, 0.00276, 0.00276);
        assertThat(ReplayTest.policy(found, "route").get("decisions").findValuesAsString("rule"))
                .containsExactly("strike", "escalated", "latched");
        assertThat(found.get("recorded_score").doubleValue()).isEqualTo(1);
    }

    @Test
    void aRouteWithoutStateGetsSessionsToo() {
        start("");

        Receipt first = say(OPENAI_CHAT, "direct", List.of("one"));
        Receipt other = say(OPENAI_CHAT, "direct", List.of("other"));
        say(OPENAI_CHAT, "direct", List.of("one", "Weak.", "two"));

        assertThat(recorded()).extracting(RecordedTask::id).containsExactlyInAnyOrder(first.session(), other.session());
    }

    @Test
    void aSummaryIsARestartAndATitleIsLeftOut() {
        start("");

        say(OPENAI_CHAT, "direct", List.of("one"), SESSION, "s");
        say(OPENAI_CHAT, "direct", List.of("name this"), SESSION, "s", "x-claude-code-request-class", "title");
        say(OPENAI_CHAT, "direct", List.of("one, with a reminder", "Weak.", "two"), SESSION, "s");
        say(OPENAI_CHAT, "direct", List.of("summary"), SESSION, "s");
        recorded();
        recorder = new SessionRecorder(folder());
        gateway.gateway.recordTo(recorder);
        say(OPENAI_CHAT, "direct", List.of("summary", "Weak.", "three"), SESSION, "s");

        RecordedRun run = recorded().getFirst().runs().getFirst();
        assertThat(texts(run)).containsExactly("one", "Weak.", "two", "Weak.", "summary", "Weak.", "three", "Weak.");
        assertThat(run.messages().stream().filter(RecordedMessage::restart))
                .containsExactly(run.messages().get(4));
        assertThat(run.costUsd()).isEqualByComparingTo(new BigDecimal("0.00048"));
    }

    @Test
    void toolTurnsAreKeptPrivatelyAndWithoutKeys() throws IOException {
        start("");
        gateway.provider.enqueue("weak-model", FakeReply.call("bash", "{\"command\": \"env\"}"));
        ObjectNode body = TestClient.body(OPENAI_CHAT, "direct", false, "look around");
        body.putArray("tools")
                .addObject()
                .put("type", "function")
                .putObject("function")
                .put("name", "bash");

        JsonNode call = gateway.client
                .post("/v1/chat/completions", body, SESSION, "../s/*")
                .json()
                .at("/choices/0/message");
        body.withArrayProperty("messages")
                .add(call)
                .addObject()
                .put("role", "tool")
                .put("tool_call_id", call.at("/tool_calls/0/id").asString())
                .put("content", "KEY=" + TestGateway.PROVIDER_KEY + " TURNOUT_KEY=tnk_" + "7f".repeat(24));
        gateway.client.post("/v1/chat/completions", body, SESSION, "../s/*");

        List<RecordedMessage> messages = recorded().getFirst().runs().getFirst().messages();
        assertThat(messages).hasSize(4).noneMatch(RecordedMessage::restart);
        assertThat(messages.get(2)
                        .message()
                        .parts(Part.ToolResult.class)
                        .getFirst()
                        .text())
                .isEqualTo("KEY=[redacted] TURNOUT_KEY=[redacted]");
        try (Stream<Path> files = Files.list(folder())) {
            assertThat(files.toList())
                    .singleElement()
                    .satisfies(file -> assertThat(Files.getPosixFilePermissions(file))
                            .isEqualTo(PosixFilePermissions.fromString("rw-------")));
        }
    }

    @Test
    void whatRealAgentsSendIsRecordedAndReplayed() throws IOException {
        start("");
        List<Path> requests = RecordedRequestsTest.recordings();
        for (Path file : requests) {
            JsonNode request = Json.MAPPER.readTree(file);
            request.withObjectProperty("body").put("model", "direct");
            assertThat(RecordedRequestsTest.send(gateway.client, request).status())
                    .isEqualTo(200);
        }

        assertThat(recorded().stream().flatMap(task -> task.runs().getFirst().messages().stream()))
                .filteredOn(RecordedMessage::called)
                .hasSameSizeAs(requests);
        assertThat(ReplayTest.policy(replay("direct"), "route")
                        .at("/decisions/0/turns")
                        .intValue())
                .isEqualTo(requests.size());
    }

    @Test
    void aKeyScoresOnlyItsOwnSessionsAndOnlyTheirMainAgent() {
        start("""
                [keys]
                ann = { secret_env = "ANN" }
                bob = { secret_env = "BOB" }
                """);
        String[] ann = {"x-api-key", "ann-0123456789abcdef0123"};
        say(OPENAI_CHAT, "direct", List.of("one"), SESSION, "a/b", ann[0], ann[1]);
        say(OPENAI_CHAT, "direct", List.of("help"), SESSION, "a/b", ann[0], ann[1], "x-claude-code-agent-id", "child");

        assertThat(score("a%2Fb", "{\"score\": 0}").status()).isEqualTo(401);
        assertThat(score("a%2Fb", "{\"score\": 0}", "x-api-key", "bob-0123456789abcdef0123")
                        .status())
                .isEqualTo(404);
        assertThat(score("a%2Fb", "{\"score\": 0}", ann).status()).isEqualTo(200);
        assertThat(score("a%2Fb", "{\"score\": 1}", ann).json().get("id").asString())
                .isEqualTo("a/b");

        assertThat(recorded().stream()
                        .map(task -> task.suite() + " " + task.id() + " "
                                + task.runs().getFirst().score()))
                .containsExactlyInAnyOrder("ann/direct a%2Fb 1.0", "ann/direct a%2Fb/child null");
    }

    @Test
    void aScoreThatCannotBeKeptIsRefused() throws IOException {
        gateway = TestGateway.start(home, TestGateway.routes(OPENAI_CHAT));
        assertThat(score("s", "{\"score\": 1}").error().get("message").asString())
                .contains("--record DIR");

        recorder = new SessionRecorder(folder());
        gateway.gateway.recordTo(recorder);
        assertThat(score("s", "{\"score\": 1}").status()).isEqualTo(404);
        assertThat(List.of(
                        "",
                        "{}",
                        "[1]",
                        "{\"score\": 80}",
                        "{\"score\": -1}",
                        "{\"score\": \"1\"}",
                        "{\"score\": 1e999999}",
                        "{\"score\": 1, \"x\": 2}"))
                .allSatisfy(body -> assertThat(score("s", body).status()).isEqualTo(400));
        assertThat(gateway.client.get("/v1/sessions/s/score").status()).isEqualTo(405);

        Path file = Files.writeString(home.resolve("file"), "");
        assertThatThrownBy(() -> new SessionRecorder(file)).hasMessageContaining("name another folder");
    }

    @Test
    void aDamagedFileIsLeftAloneAndTheTurnIsStillAnswered() throws IOException {
        start("");
        say(OPENAI_CHAT, "direct", List.of("one"), SESSION, "s");
        score("s", "{\"score\": 1}");
        Path file;
        try (Stream<Path> files = Files.list(folder())) {
            file = Files.writeString(files.findFirst().orElseThrow(), "edited by hand");
        }

        Receipt receipt = say(OPENAI_CHAT, "direct", List.of("one", "Weak.", "two"), SESSION, "s");

        assertThat(receipt.outcome()).isEqualTo(Receipt.Result.ANSWERED);
        assertThat(score("s", "{\"score\": 1}").status()).isEqualTo(500);
        assertThat(file).hasContent("edited by hand");
    }

    private void start(String more) {
        gateway = TestGateway.start(
                home,
                TestGateway.routes(OPENAI_CHAT) + more,
                Map.of("ANN", "ann-0123456789abcdef0123", "BOB", "bob-0123456789abcdef0123"));
        gateway.provider
                .always("weak-model", FakeReply.text("Weak.").usage(100, 10))
                .always("strong-model", FakeReply.text("Strong.").usage(100, 10))
                .always(
                        "judge-model",
                        FakeReply.text("{\"escalate\": true, \"reason\": \"stuck\"}")
                                .usage(100, 10));
        recorder = new SessionRecorder(folder());
        gateway.gateway.recordTo(recorder);
    }

    private String escalate(Format format) {
        say(format, "auto", List.of("one"));
        say(format, "auto", List.of("one", "Weak.", "two"));
        return say(format, "auto", List.of("one", "Weak.", "two", "Strong.", "three"))
                .session();
    }

    private Receipt say(Format format, String route, List<String> texts, String... headers) {
        ObjectNode body = TestClient.body(format, route, !format.equals(OPENAI_CHAT), texts.toArray(String[]::new));
        return gateway.client.post(TestClient.path(format), body, headers).receipt();
    }

    private TestClient.Response score(String session, String body, String... headers) {
        return gateway.client.post("/v1/sessions/" + session + "/score", body, headers);
    }

    /** Ends the recording, and reads it. */
    private List<RecordedTask> recorded() {
        gateway.awaitIdle();
        recorder.close();
        return Recordings.readAll(folder());
    }

    private JsonNode replay(String route) {
        Command command = Command.run(
                home,
                Map.of("PROVIDER_KEY", TestGateway.PROVIDER_KEY),
                "replay",
                folder().toString(),
                "--weak",
                "weak-model",
                "--strong",
                "strong-model",
                "--route",
                route,
                "--json");
        return Json.MAPPER.readTree(command.out());
    }

    private Path folder() {
        return home.resolve("recorded");
    }

    private static List<String> texts(RecordedRun run) {
        return run.messages().stream()
                .map(recorded -> recorded.message().text())
                .toList();
    }
}
