package dev.turnout.acceptance;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** The commands that a new user runs: demo, init and doctor. */
class FirstStepsTest {
    static final Map<String, String> KEYS = Map.of("ANTHROPIC_API_KEY", "sk-ant-secret", "PROVIDER_KEY", "sk-secret");

    @TempDir
    Path home;

    @Test
    void theDemoEscalatesOnceAndSaysThatItIsScripted() {
        Command demo = Command.run(home, Map.of(), "demo");

        assertThat(demo.exit()).as(demo.err()).isZero();
        assertThat(demo.out()).containsOnlyOnce("ESCALATED").contains("3 of 14 turns", "Strong-only", "no measurement");
        assertThat(home).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ANTHROPIC_API_KEY",
                "OPENAI_API_KEY",
                "GOOGLE_API_KEY",
                "OPENROUTER_API_KEY",
                "DEEPSEEK_API_KEY",
                "NVIDIA_API_KEY ANTHROPIC_API_KEY"
            })
    void initWritesAFileThatLoadsWithoutWarnings(String variables) {
        Map<String, String> keys =
                Stream.of(variables.split(" ")).collect(Collectors.toMap(name -> name, name -> "sk-secret"));
        for (String client : List.of("any", "claude", "codex", "opencode", "deepagents")) {
            assertThat(Command.run(home, keys, "init", "--for", client, "--force")
                            .exit())
                    .isZero();

            Command check = Command.run(home, keys, "serve", "--dry-run");

            assertThat(check.err()).isEmpty();
            assertThat(check.out()).startsWith("server OK: auto");
            assertThat(home.resolve("routes.toml")).content().doesNotContain("sk-secret");
        }
    }

    @Test
    void initLosesNothingAndSaysWhatItNeeds() throws IOException {
        assertThat(Command.run(home, Map.of(), "init").err()).contains("ANTHROPIC_API_KEY", "OPENAI_API_KEY");
        Files.writeString(home.resolve("routes.toml"), "mine");

        assertThat(Command.run(home, KEYS, "init").err()).contains("exists", "--force");
        assertThat(Command.run(home, KEYS, "init", "--force").out()).contains("OPENAI_BASE_URL");
        assertThat(home.resolve("routes.toml.1.bak")).hasContent("mine");
    }

    private TestGateway preset(String... flags) throws IOException {
        Command.run(
                home, KEYS, Stream.concat(Stream.of("init"), Stream.of(flags)).toArray(String[]::new));
        String routes = Files.readString(home.resolve("routes.toml")).replace("https://api.anthropic.com", "BASE_URL");
        return TestGateway.start(home, routes, KEYS);
    }

    /** Which target serves each turn of a session whose commands fail (x) or pass (.), by its initial. */
    private static String served(TestGateway gateway, String results) {
        AtomicInteger turn = new AtomicInteger();
        gateway.provider.otherwise(request -> request.toolNames().isEmpty()
                ? FakeReply.text(
                        "{\"escalate\":" + (results.charAt(Math.max(0, turn.get() - 1)) == 'x') + ",\"reason\":\"so\"}")
                : FakeReply.call("Edit", "{\"n\":" + turn.get() + "}"));
        ObjectNode body = TestClient.body(ANTHROPIC_MESSAGES, "auto", false, "fix it");
        body.putArray("tools")
                .addObject()
                .put("name", "Edit")
                .putObject("input_schema")
                .put("type", "object");
        StringBuilder labels = new StringBuilder();
        for (int i = 0; i < results.length(); i++) {
            char result = results.charAt(i);
            TestClient.Response response = gateway.client.post("/v1/messages", body);
            gateway.awaitIdle();
            turn.incrementAndGet();
            labels.append(response.receipt().label().charAt(0));
            body.withArray("/messages")
                    .addObject()
                    .put("role", "assistant")
                    .set("content", response.json().path("content"));
            body.withArray("/messages")
                    .addObject()
                    .put("role", "user")
                    .putArray("content")
                    .addObject()
                    .put("type", "tool_result")
                    .put("is_error", result == 'x')
                    .put("content", result == 'x' ? "Error: String not found" : "done")
                    .set("tool_use_id", response.json().at("/content/0/id"));
        }
        return labels.toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex", "opencode", "deepagents"})
    void aPresetEscalatesInTroubleAndComesBack(String client) throws IOException {
        try (TestGateway gateway = preset("--for", client)) {
            assertThat(served(gateway, "..xxx..........")).matches("www+s+w+");
            String small = client.equals("codex") ? "gpt-5.4-mini" : "claude-haiku-5-5";
            assertThat(gateway.client
                            .ask(ANTHROPIC_MESSAGES, small, false)
                            .receipt()
                            .routeId())
                    .isEqualTo("small");
        }
    }

    @Test
    void aShadowPresetOnlyObserves() throws IOException {
        try (TestGateway gateway = preset("--for", "claude", "--shadow")) {
            assertThat(served(gateway, "..x")).isEqualTo("sss");
        }
    }

    @Test
    void doctorPassesAHealthySetUpAndGivesARemedyForEachFault() throws IOException {
        try (FakeProvider provider = FakeProvider.builder().strict().start()) {
            String routes =
                    TestGateway.routes(OPENAI_CHAT, "max_retries = 0", "").replace("BASE_URL", provider.baseUrl());
            Files.writeString(home.resolve("routes.toml"), routes);
            provider.otherwise(request -> request.toolNames().isEmpty()
                    ? FakeReply.text("{\"escalate\":" + request.body().matches("(?s).*Assistant turn [5-9].*")
                            + ",\"reason\":\"so\"}")
                    : FakeReply.call("ping", "{}"));

            Command healthy = Command.run(home, KEYS, "doctor");
            assertThat(healthy.out())
                    .contains("3 of 3 stuck runs, and to 0 of 3", "All is well")
                    .doesNotContain("FAIL", "WARN");
            assertThat(provider.requestCount()).isEqualTo(9);

            provider.always("judge-model", FakeReply.text("{\"escalate\":false,\"reason\":\"fine\"}"));
            assertThat(Command.run(home, KEYS, "doctor").out()).contains("FAIL", "cannot tell them apart");

            Files.writeString(home.resolve("routes.toml"), routes.replace(", price = { input = 0.5, output = 1 }", ""));
            provider.always("weak-model", FakeReply.text("pong"))
                    .always("strong-model", FakeReply.error(401, "bad key sk-secret"))
                    .always("judge-model", FakeReply.text("Hard to say."));

            Command sick = Command.run(home, KEYS, "doctor");
            assertThat(sick.exit()).isEqualTo(1);
            assertThat(sick.out())
                    .contains(
                            "Turn tool calling on",
                            "Check the key in [PROVIDER_KEY]",
                            "Add price =",
                            "json_object",
                            "Failed checks: 4")
                    .doesNotContain("sk-secret");
        }
    }
}
