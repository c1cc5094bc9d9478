package dev.turnout.gateway;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class HandOverTest {
    static final FakeReply THOUGHTFUL = FakeReply.call("ls", "{\"dir\":\".\"}").reasoning("Look around first");

    @TempDir
    Path folder;

    /** A first turn with a tool, and then the request that answers its call as that format's clients would. */
    private static ObjectNode afterOneCall(TestGateway gateway, Format format) {
        ObjectNode body = TestClient.body(format, "auto", false, "list");
        ObjectNode tool = body.putArray("tools").addObject();
        if (!ANTHROPIC_MESSAGES.equals(format)) {
            tool.put("type", "function");
            body.put("store", false);
        }
        (format.equals(OPENAI_CHAT) ? tool.putObject("function") : tool)
                .put("name", "ls")
                .putObject(format.equals(ANTHROPIC_MESSAGES) ? "input_schema" : "parameters")
                .put("type", "object");
        if (format.equals(OPENAI_RESPONSES)) {
            body.putArray("include").add("reasoning.encrypted_content");
        }
        JsonNode reply = gateway.client
                .post(TestClient.path(format), body, "x-turnout-target", "weak")
                .json();
        ArrayNode history = (ArrayNode) body.path(format.equals(OPENAI_RESPONSES) ? "input" : "messages");
        switch (Formats.kind(format)) {
            case OPENAI_CHAT ->
                history.add(reply.at("/choices/0/message"))
                        .addObject()
                        .put("role", "tool")
                        .put("content", "a.py")
                        .set("tool_call_id", reply.at("/choices/0/message/tool_calls/0/id"));
            case OPENAI_RESPONSES ->
                history.addAll((ArrayNode) reply.path("output"))
                        .addObject()
                        .put("type", "function_call_output")
                        .put("output", "a.py")
                        .set("call_id", reply.at("/output/1/call_id"));
            case ANTHROPIC_MESSAGES -> {
                history.addObject().put("role", "assistant").set("content", reply.path("content"));
                history.addObject()
                        .put("role", "user")
                        .putArray("content")
                        .addObject()
                        .put("type", "tool_result")
                        .put("content", "a.py")
                        .set("tool_use_id", reply.at("/content/1/id"));
            }
        }
        return body;
    }

    @ParameterizedTest
    @CsvSource({"ANTHROPIC_MESSAGES, signature", "OPENAI_RESPONSES, encrypted_content"})
    void sealedReasoningReturnsToItsIssuerAndToNobodyElse(Format provider, String signature) {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(provider))) {
            gateway.provider.otherwise(request -> THOUGHTFUL);
            for (Format client : Formats.ALL) {
                ObjectNode second = afterOneCall(gateway, client);
                for (String target : List.of("strong", "weak")) {
                    gateway.client.post(TestClient.path(client), second, "x-turnout-target", target);

                    assertThat(gateway.provider.requests().getLast().json().findValues(signature))
                            .as("%s client, %s", client, target)
                            .hasSize(target.equals("weak") ? 1 : 0);
                }
            }
            assertThat(gateway.provider.refusals()).isEmpty();
        }
    }

    @Test
    void aSealThatItsIssuerRejectsIsDroppedForOneMoreTry() {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(OPENAI_RESPONSES))) {
            gateway.provider.otherwise(request -> THOUGHTFUL);
            ObjectNode second = afterOneCall(gateway, OPENAI_RESPONSES);
            gateway.provider.enqueue(
                    "weak-model",
                    FakeReply.raw(
                            400,
                            "application/json",
                            "{\"error\":{\"code\":\"invalid_encrypted_content\",\"message\":\"x\"}}"));

            Receipt receipt = gateway.client
                    .post("/v1/responses", second, "x-turnout-target", "weak")
                    .receipt();

            assertThat(receipt.calls()).extracting(Receipt.Attempt::status).containsExactly(400, 200);
            assertThat(receipt.changes()).anyMatch(change -> change.contains("reasoning"));
        }
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void aPreviousResponseIsContinuedOnAnyModelForAnHour(Format provider) {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(provider))) {
            gateway.provider.otherwise(request -> FakeReply.text("noted"));
            String id = gateway.client
                    .ask(OPENAI_RESPONSES, "direct", true)
                    .json()
                    .at("/response/id")
                    .asString();
            ObjectNode next =
                    TestClient.body(OPENAI_RESPONSES, "auto", false, "more").put("previous_response_id", id);

            assertThat(gateway.client
                            .post("/v1/responses", next, "x-turnout-target", "strong")
                            .status())
                    .isEqualTo(200);
            assertThat(gateway.provider.takeRequest("strong-model").texts()).containsExactly("hello", "noted", "more");

            if (!OPENAI_RESPONSES.equals(provider)) {
                gateway.advance(Duration.ofHours(1));
                assertThat(gateway.client
                                .post("/v1/responses", next)
                                .error()
                                .path("message")
                                .asString())
                        .contains("previous_response_id");
            }
        }
    }

    @Test
    void nothingIsKeptOfAResponseThatIsNotToBeStored() {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(OPENAI_CHAT))) {
            gateway.provider.otherwise(request -> FakeReply.text("noted"));
            ObjectNode body =
                    TestClient.body(OPENAI_RESPONSES, "direct", false, "hi").put("store", false);
            String id =
                    gateway.client.post("/v1/responses", body).json().path("id").asString();

            assertThat(gateway.client
                            .post("/v1/responses", body.put("previous_response_id", id))
                            .status())
                    .isEqualTo(400);
        }
    }
}
