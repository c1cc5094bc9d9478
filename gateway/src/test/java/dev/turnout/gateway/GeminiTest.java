package dev.turnout.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gemini's own format, behind clients of the other three. */
class GeminiTest {
    @TempDir
    Path folder;

    @AutoClose
    final PlainServer google = new PlainServer();

    @AutoClose
    TestGateway gateway;

    @BeforeEach
    void start() {
        gateway = TestGateway.start(
                folder,
                TestGateway.routes(new Format("gemini"))
                        .replace("BASE_URL", google.url() + "/v1beta")
                        .replace("weak-model", "gemini-3.6-flash"));
    }

    @ParameterizedTest
    @CsvSource({
        "google-text.sse, 13, 8, 0",
        "google-thinking.sse, 34, 1256, 0",
        "google-tool-call.sse, 52, 5, 1",
        "google-parallel-tools.json, 83, -1, 3"
    })
    void recordedRepliesReachEveryClient(String name, long prompt, long output, int calls) throws IOException {
        Path file = Path.of(System.getProperty("turnout.shared"), "data/wire/gemini", name);
        assumeTrue(Files.exists(file), "the recorded replies are not here");
        boolean stream = name.endsWith(".sse");
        google.answer("Content", stream ? "text/event-stream" : "application/json", Files.readAllBytes(file));
        for (Format client : Formats.ALL) {
            TestClient.Response response = gateway.client.ask(client, "direct", stream);

            Usage usage = response.receipt().calls().getFirst().usage();
            assertThat(usage.prompt()).isEqualTo(prompt);
            assertThat(usage.output())
                    .isEqualTo(
                            stream
                                    ? output
                                    : Json.MAPPER
                                                    .readTree(file)
                                                    .at("/usageMetadata/totalTokenCount")
                                                    .asLong()
                                            - prompt);
            if (client.equals(Format.ANTHROPIC_MESSAGES)) {
                assertThat(response.body().split("\"type\":\"tool_use\"", -1)).hasSize(calls + 1);
            }
        }
    }

    @Test
    void aThoughtSignatureReturnsWithItsCallAndCachedTokensAreCounted() {
        google.answer(
                ":generateContent",
                "{'candidates':[{'finishReason':'STOP','content':{'role':'model','parts':[{'functionCall':{'name':'look','args':{'at':1}},'thoughtSignature':'c2lnbmVkIGJ5IEdlbWluaQ=='}]}}],"
                        + "'usageMetadata':{'promptTokenCount':100,'cachedContentTokenCount':60,'candidatesTokenCount':5,'thoughtsTokenCount':7}}");
        ObjectNode body = TestClient.body(Format.ANTHROPIC_MESSAGES, "direct", false, "Look.");
        body.putArray("tools")
                .addObject()
                .put("name", "look")
                .putObject("input_schema")
                .put("type", "object");
        TestClient.Response first = gateway.client.post("/v1/messages", body);
        body.withArrayProperty("messages")
                .addObject()
                .put("role", "assistant")
                .set("content", first.json().path("content"));
        body.withArrayProperty("messages")
                .addObject()
                .put("role", "user")
                .putArray("content")
                .addObject()
                .put("type", "tool_result")
                .put("content", "seen")
                .set("tool_use_id", first.json().path("content").findValue("id"));
        google.seen.clear();

        gateway.client.post("/v1/messages", body);

        JsonNode contents = google.seen.remove().json().path("contents");
        assertThat(first.receipt().calls().getFirst().usage()).isEqualTo(new Usage(40, 60, 0, 0, 12, 7));
        assertThat(contents.at("/1/parts/0/thoughtSignature").asString()).isEqualTo("c2lnbmVkIGJ5IEdlbWluaQ==");
        assertThat(contents.at("/2/parts/0/functionResponse/name").asString()).isEqualTo("look");
    }
}
