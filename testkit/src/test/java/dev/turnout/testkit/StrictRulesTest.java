package dev.turnout.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class StrictRulesTest {
    private static final FakeProvider PROVIDER = FakeProvider.builder()
            .strict()
            .start()
            .otherwise(request ->
                    FakeReply.text("Reading.").reasoning("Look first").andCall("read", "{}"));
    private static final Client CLIENT = new Client(PROVIDER);

    @AfterAll
    static void stop() {
        CLIENT.close();
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvFileSource(resources = "/refusals.txt", delimiter = '|')
    void refuses(Api api, String words, String fields) throws Exception {
        ObjectNode body = Client.hello(api, false).setAll(Client.json(fields)).removeNulls();

        HttpResponse<String> response = CLIENT.post(api.path(), body);

        assertThat(response.statusCode()).isEqualTo(words.startsWith("Item") ? 404 : 400);
        assertThat(response.body()).contains(words);
        assertThat(PROVIDER.refusals().getLast()).contains(words);
    }

    @ParameterizedTest
    @EnumSource
    void needsAKey(Api api) throws Exception {
        var request = CLIENT.bare(api.path(), Client.hello(api, false)).build();

        assertThat(CLIENT.http().send(request, BodyHandlers.ofString()).statusCode())
                .isEqualTo(401);
    }

    @Test
    void messagesNeedsAVersion() throws Exception {
        var request =
                CLIENT.bare("/messages", Client.hello(Api.MESSAGES, false)).header("x-api-key", "k");

        assertThat(CLIENT.http().send(request.build(), BodyHandlers.ofString()).body())
                .contains("anthropic-version");
    }

    @ParameterizedTest
    @EnumSource
    void acceptsItsOwnTurnBackAndReadsItAlike(Api api) throws Exception {
        HttpResponse<String> response = CLIENT.post(api.path(), secondTurn(api));

        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        ReceivedRequest request = PROVIDER.requests().getLast();
        assertThat(request.texts()).containsExactly("Hi", "Reading.");
        assertThat(request.userTexts()).containsExactly("Hi");
        assertThat(request.reasoning()).containsExactly("Look first");
        FakeCall call = request.toolCalls().getFirst();
        assertThat(call).isEqualTo(FakeCall.of("read", "{}").withId(call.id()));
        assertThat(request.toolResults()).containsExactly(new ReceivedRequest.ToolResult(call.id(), "x = 1", false));
    }

    @ParameterizedTest
    @EnumSource(names = {"RESPONSES", "MESSAGES"})
    void refusesTheReasoningOfAnotherModel(Api api) throws Exception {
        HttpResponse<String> response = CLIENT.post(api.path(), secondTurn(api).put("model", "other"));

        assertThat(response.body()).containsAnyOf("invalid_encrypted_content", "Invalid `signature`");
    }

    @Test
    void continuesOnlyAResponseThatWasStored() throws Exception {
        for (boolean store : List.of(true, false)) {
            ObjectNode body = Client.hello(Api.RESPONSES, false).put("store", store);
            JsonNode id =
                    Json.MAPPER.readTree(CLIENT.post("/responses", body).body()).get("id");

            assertThat(CLIENT.post("/responses", body.set("previous_response_id", id))
                            .statusCode())
                    .isEqualTo(store ? 200 : 400);
        }
    }

    private static ObjectNode secondTurn(Api api) throws Exception {
        JsonNode reply = Json.MAPPER.readTree(CLIENT.ask(api, false).body());
        ObjectNode body = Client.hello(api, false);
        ArrayNode history = body.putArray(api == Api.RESPONSES ? "input" : "messages");
        history.add(Client.json("{'role':'user','content':'Hi'}"));
        switch (api) {
            case CHAT ->
                history.add(reply.at("/choices/0/message"))
                        .add(Client.json("{'role':'tool','content':'x = 1'}")
                                .set("tool_call_id", reply.at("/choices/0/message/tool_calls/0/id")));
            case RESPONSES ->
                history.addAll((ArrayNode) reply.get("output"))
                        .add(Client.json("{'type':'function_call_output','output':'x = 1'}")
                                .set("call_id", reply.at("/output/2/call_id")));
            case MESSAGES -> {
                ObjectNode result = Client.json("{'type':'tool_result','content':'x = 1'}")
                        .set("tool_use_id", reply.at("/content/2/id"));
                history.add(Json.object("role", "assistant", "content", reply.get("content")))
                        .add(Json.object("role", "user", "content", List.of(result)));
            }
        }
        return body;
    }
}
