package dev.turnout.gateway;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Requests reach each vendor in a form that its model takes. The fake is a proxy here, so addresses are the vendors' own. */
class VendorRulesTest {
    private static final String ANTHROPIC = "api.anthropic.com";
    private static final String OPENAI = "api.openai.com";
    private static final String HI = "'messages':[{'role':'user','content':'Hi'}]";
    private static final String TOOL = "'tools':[{'name':'look','input_schema':{'type':'object'}}]";
    private static final String SEARCH =
            "'max_tokens':99,'tools':[{'type':'web_search_20250305','name':'web_search'}]," + HI;

    @TempDir
    Path folder;

    @AutoClose
    TestGateway gateway;

    private void start(Format format, String host, String model, String targetKeys) {
        startWith(format, host, model, targetKeys, "type = 'passthrough'\ntarget = 'main'");
    }

    private void startWith(Format format, String host, String model, String targetKeys, String route) {
        FakeProvider provider = FakeProvider.builder().strict().start().otherwise(request -> TestGateway.FINE);
        gateway = new TestGateway(
                folder,
                provider,
                """
            schema_version = 1
            proxy = "%s"
            [llm_clients]
            vendor = { format = "%s", base_url = "http://%s/v1", api_key_env = "PROVIDER_KEY" }
            claude = { format = "anthropic_messages", base_url = "http://api.anthropic.com", api_key_env = "PROVIDER_KEY" }
            [targets.other]
            id = "claude-opus-5"
            llm_client = "claude"
            [targets.main]
            id = "%s"
            llm_client = "vendor"
            %s
            [routes.auto]
            id = "auto"
            %s
            """.formatted(provider.url(), format.key(), host, model, targetKeys, route),
                Map.of(),
                ServerOptions.local(ClientTimeouts.DEFAULT));
    }

    private TestClient.Response send(Format format, String fields) {
        return gateway.client.post(
                TestClient.path(format),
                ("{'model':'auto'," + fields + "}").replace('\'', '"'),
                "anthropic-beta",
                "context-management-2025-06-27");
    }

    /** What the provider got for a request that it has taken at the first try. */
    private JsonNode sent(Format format, String fields) {
        TestClient.Response response = send(format, fields);
        assertThat(gateway.provider.refusals()).isEmpty();
        assertThat(response.status()).as(response.body()).isEqualTo(200);
        return gateway.provider.requests().getLast().json();
    }

    @Test
    void deepSeekGetsReasoningBackOnEveryAnswerAndThinksOnlyWhenItMay() {
        start(OPENAI_CHAT, "api.deepseek.com", "deepseek-v4-pro", "");
        String history =
                "'max_tokens':99,'messages':[{'role':'user','content':'a'},{'role':'assistant','content':'b'},{'role':'user','content':'c'}],"
                        + TOOL;

        assertThat(sent(ANTHROPIC_MESSAGES, history).at("/messages/1").has("reasoning_content"))
                .isTrue();
        assertThat(sent(ANTHROPIC_MESSAGES, history + ",'thinking':{'type':'disabled'}")
                        .at("/thinking/type")
                        .asString())
                .isEqualTo("disabled");
        assertThat(sent(ANTHROPIC_MESSAGES, history + ",'tool_choice':{'type':'tool','name':'look'}")
                        .has("tool_choice"))
                .isTrue();
    }

    @Test
    void claudeThroughOpenRouterIsCachedAndReasons() {
        start(OPENAI_CHAT, "openrouter.ai", "anthropic/claude-opus-4.8", "reasoning_effort = 'high'");

        assertThat(sent(OPENAI_RESPONSES, "'input':'Hi'").toString()).contains("cache_control", "\"reasoning\":{");
        assertThat(sent(OPENAI_CHAT, HI).toString()).contains("cache_control");
    }

    @Test
    void anUnknownModelGetsNothingOptionalFromUsAndARefusalIsRemembered() {
        start(OPENAI_CHAT, "attic:11434", "qwen3-coder:30b", "");

        assertThat(sent(
                                ANTHROPIC_MESSAGES,
                                "'max_tokens':99,'thinking':{'type':'adaptive'},'output_config':{'effort':'high'},"
                                        + HI)
                        .has("reasoning_effort"))
                .isFalse();
        for (int i = 0; i < 2; i++) {
            assertThat(send(OPENAI_CHAT, "'reasoning_effort':'high'," + HI)
                            .receipt()
                            .changes())
                    .contains("dropped reasoning_effort: the provider refused it");
        }
        assertThat(gateway.provider.refusals()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        claude-haiku-4-5 | 'max_tokens':128000                  | /max_tokens | 64000
        claude-haiku-4-5 | 'max_tokens':99,'speed':'fast'       | /speed      |
        claude-opus-4-8  | 'max_tokens':99,'thinking':{'type':'adaptive'},'context_management':{'edits':[{'type':'clear_thinking_20251015'}]} | /context_management/edits/0/type | clear_thinking_20251015
        gpt-6.2-sol      | 'reasoning':{'effort':'none'}        | /reasoning/effort | low
        gpt-5.4-mini     | 'reasoning':{'effort':'minimal'}     | /reasoning/effort | low
        """)
    void aRequestInTheModelsOwnFormatIsFittedToo(String model, String fields, String pointer, String expected) {
        boolean claude = model.startsWith("claude");
        Format format = claude ? ANTHROPIC_MESSAGES : OPENAI_RESPONSES;
        start(format, claude ? ANTHROPIC : OPENAI, model, "");

        assertThat(sent(format, fields + "," + (claude ? HI : "'input':'Hi'"))
                        .at(pointer)
                        .asString(null))
                .isEqualTo(expected);
    }

    @Test
    void aPrefillBecomesARequestToGoOn() {
        start(ANTHROPIC_MESSAGES, ANTHROPIC, "claude-opus-4-8", "reasoning_effort = 'low'");

        JsonNode body = sent(
                ANTHROPIC_MESSAGES,
                "'max_tokens':99,'messages':[{'role':'user','content':'a'},{'role':'assistant','content':'b'}]");

        assertThat(body.at("/messages/2/content").toString()).contains("Continue");
        assertThat(body.at("/output_config/effort").asString()).isEqualTo("low");
    }

    @Test
    void aToolAdditionNeverLandsInAUsersMessage() {
        start(ANTHROPIC_MESSAGES, ANTHROPIC, "claude-haiku-4-5", "");

        JsonNode body = sent(
                ANTHROPIC_MESSAGES,
                "'max_tokens':99,'tools':[{'name':'look','defer_loading':true,'input_schema':{'type':'object'}}],"
                        + "'messages':[{'role':'user','content':'a'},{'role':'system','content':[{'type':'tool_addition','tool':{'type':'tool_reference','name':'look'}}]}]");

        assertThat(body.toString())
                .doesNotContain("tool_addition", "defer_loading")
                .contains("look");
    }

    @Test
    void theOutputLimitFitsTheWindowAndALongPromptIsAnOverflow() {
        start(OPENAI_CHAT, "attic:11434", "llama3:8b", "context_window = 4096");

        assertThat(sent(OPENAI_CHAT, "'max_tokens':32000," + HI)
                        .path("max_tokens")
                        .asInt())
                .isBetween(2000, 4000);
        assertThat(send(OPENAI_CHAT, HI.replace("Hi", "word ".repeat(10_000)))
                        .error()
                        .path("code")
                        .asString())
                .isEqualTo("context_length_exceeded");
        assertThat(gateway.provider.requestCount()).isOne();
    }

    @Test
    void aWindowThatOnlyTheServerKnowsIsLearnedFromItsRefusal() {
        start(OPENAI_CHAT, "attic:8000", "llama3:8b", "");
        gateway.provider.otherwise(request -> request.json().path("max_tokens").asInt() > 16_384
                ? FakeReply.error(
                        400,
                        "This model's maximum context length is 16384 tokens. However, you requested 32009 tokens (9 in the messages, 32000 in the completion).")
                : TestGateway.FINE);

        assertThat(send(OPENAI_CHAT, "'max_tokens':32000," + HI).status()).isEqualTo(200);
    }

    @Test
    void aWebSearchIsRefusedWhereNothingCanSearch() {
        start(OPENAI_CHAT, "api.deepseek.com", "deepseek-v4-pro", "");

        assertThat(send(ANTHROPIC_MESSAGES, SEARCH).error().path("message").asString())
                .contains("web_search");
        assertThat(gateway.provider.requestCount()).isZero();
    }

    @Test
    void aWebSearchGoesToTheTargetThatCanSearch() {
        startWith(
                OPENAI_CHAT,
                "api.deepseek.com",
                "deepseek-v4-pro",
                "",
                "type = 'auto'\nefficient_target = 'main'\ncapable_target = 'other'");

        Receipt receipt = send(ANTHROPIC_MESSAGES, SEARCH).receipt();

        assertThat(receipt.label()).isEqualTo("other");
        assertThat(receipt.fallbackActivated()).isTrue();
    }

    @Test
    void aMessagesPhaseReturnsToItsProviderThroughAnotherFormat() {
        start(OPENAI_RESPONSES, OPENAI, "gpt-5.5", "");
        gateway.provider.enqueue("gpt-5.5", FakeReply.raw(200, "application/json", """
            {"id":"resp_1","status":"completed","output":[
            {"id":"msg_1","type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]},
            {"id":"fc_1","type":"function_call","call_id":"call_1","name":"look","arguments":"{}"}]}"""));
        JsonNode reply = send(ANTHROPIC_MESSAGES, "'max_tokens':99," + TOOL + "," + HI)
                .json()
                .path("content");

        JsonNode body = sent(
                ANTHROPIC_MESSAGES,
                "'max_tokens':99," + TOOL + ",'messages':[{'role':'user','content':'Hi'},{'role':'assistant','content':"
                        + reply
                        + "},{'role':'user','content':[{'type':'tool_result','tool_use_id':'call_1','content':'ok'}]}]");

        assertThat(body.at("/input/1/phase").asString("")).isEqualTo("commentary");
    }

    @Test
    void aHandoffNoteStaysInTheHistoryThatThinkingIsBoundTo() {
        startWith(ANTHROPIC_MESSAGES, ANTHROPIC, "claude-opus-4-8", "", """
            type = "plan_execute"
            capable_target = "other"
            efficient_target = "main"
            handoff_prompt = "Follow the plan."
            """);
        gateway.provider.otherwise(request -> FakeReply.text("Done.").reasoning("Thinking it over."));
        String opening =
                "'max_tokens':9999,'thinking':{'type':'adaptive'},'messages':[{'role':'user','content':'Hi'},{'role':'assistant','content':[{'type':'tool_use','id':'t1','name':'Write','input':{}}]},"
                        + "{'role':'user','content':[{'type':'tool_result','tool_use_id':'t1','content':'ok'}]}";
        JsonNode reply = send(ANTHROPIC_MESSAGES, opening + "]").json().path("content");
        JsonNode first = gateway.provider.takeRequest().json();

        JsonNode second = sent(
                ANTHROPIC_MESSAGES,
                opening + ",{'role':'assistant','content':" + reply + "},{'role':'user','content':'More'}]");

        assertThat(first.at("/messages/2").toString()).contains("Follow the plan.");
        assertThat(second.at("/messages/2").findValues("text"))
                .isEqualTo(first.at("/messages/2").findValues("text"));
        assertThat(second.at("/messages/3/content/0/type").asString()).isEqualTo("thinking");
    }

    @Test
    void aRejectedSignatureIsNotSentAgain() {
        start(ANTHROPIC_MESSAGES, ANTHROPIC, "claude-opus-4-8", "");
        String history =
                "'max_tokens':99,'messages':[{'role':'user','content':'a'},{'role':'assistant','content':[{'type':'thinking','thinking':'t','signature':'stale-signature'},{'type':'text','text':'b'}]},{'role':'user','content':'c'}]";

        assertThat(send(ANTHROPIC_MESSAGES, history).status()).isEqualTo(200);
        assertThat(send(ANTHROPIC_MESSAGES, history).status()).isEqualTo(200);
        assertThat(gateway.provider.refusals()).hasSize(1);
    }

    @Test
    void aTranslatedStreamOpensWithAnEstimateOfItsPrompt() {
        start(OPENAI_CHAT, OPENAI, "gpt-4.1", "");

        TestClient.Response response =
                send(ANTHROPIC_MESSAGES, "'stream':true,'max_tokens':99," + HI.replace("Hi", "word ".repeat(400)));

        assertThat(response.events()
                        .getFirst()
                        .at("/message/usage/input_tokens")
                        .asInt())
                .isBetween(400, 600);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'error':{'code':429,'message':'Quota exceeded','status':'RESOURCE_EXHAUSTED','details':[{'@type':'type.googleapis.com/google.rpc.RetryInfo','retryDelay':'90s'}]}}]",
                "{'error':{'code':'rate_limit_exceeded','message':'Rate limit reached. Please try again in 1m30.0s.'}}"
            })
    void aWaitInAnErrorsBodyIsHonoured(String error) {
        start(OPENAI_CHAT, OPENAI, "gpt-4.1", "");
        gateway.provider.otherwise(request -> FakeReply.raw(429, "application/json", error.replace('\'', '"')));

        assertThat(send(OPENAI_CHAT, HI).header("retry-after")).isEqualTo("90");
        assertThat(gateway.provider.requestCount()).isOne();
    }

    @Test
    void geminisBadKeyIsAKeyProblem() {
        start(OPENAI_CHAT, "generativelanguage.googleapis.com", "gemini-3.6-flash", "");
        gateway.provider.otherwise(request -> FakeReply.raw(400, "application/json", """
            [{"error":{"code":400,"message":"Please pass a valid API key","details":[{"reason":"API_KEY_INVALID"}]}}]"""));

        assertThat(send(OPENAI_CHAT, HI).status()).isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "The decoder prompt (length 5000) is longer than the maximum model length of 4096.",
                "The input (5000 tokens) is longer than the model's context length (4096 tokens).",
                "Input length (5000 tokens) exceeds the maximum allowed length (4090 tokens).",
                "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000",
                "request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it",
                "the input length exceeds the context length"
            })
    void localServersOverflowsAreRecognised(String wording) {
        start(OPENAI_CHAT, "attic:8000", "llama3:8b", "");
        gateway.provider.otherwise(request -> FakeReply.error(400, wording));

        assertThat(send(OPENAI_CHAT, HI).error().path("code").asString()).isEqualTo("context_length_exceeded");
    }
}
