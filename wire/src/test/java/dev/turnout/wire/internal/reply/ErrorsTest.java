package dev.turnout.wire.internal.reply;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static dev.turnout.wire.internal.reply.Upstream.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.error.ProviderError.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            OVERFLOW      | 400 | 400                     | Input length 9 exceeds the maximum allowed input length of 8 tokens
            OVERFLOW      | 400 | context_length_exceeded | No
            OVERFLOW      | 400 |                         | Prompt is too long: 9 tokens > 8 maximum
            OVERFLOW      | 400 |                         | This model's MAXIMUM CONTEXT LENGTH is 8 tokens
            OVERFLOW      | 400 |                         | input length and `max_tokens` exceed context limit: 5 + 4 > 8
            OVERFLOW      | 400 |                         | The input token count (9) exceeds the maximum number of tokens allowed (8)
            OVERFLOW      | 400 |                         | the request exceeds the available context size
            RATE_LIMIT    | 429 |                         | Too many tokens, please wait before trying again
            RATE_LIMIT    | 429 |                         | Rate limit reached; reduce the length of the messages
            RATE_LIMIT    | 413 | rate_limit_exceeded     | Request too large on tokens per minute (TPM)
            RATE_LIMIT    | 429 | RESOURCE_EXHAUSTED      | You exceeded your current quota
            REJECTED      | 400 | string_above_max_length | Invalid tools[0].name: string too long. Expected maximum length 64
            REJECTED      | 400 |                         | max_tokens: 99999 > 8192, which is the maximum allowed number of output tokens
            REJECTED      | 400 |                         | `max_tokens` must be less than the context length
            REJECTED      | 400 |                         | 1 validation error: {'msg': 'bad role', 'input': 'mind the context window'}
            OUT_OF_CREDIT | 429 | insufficient_quota      | You exceeded your current quota
            OUT_OF_CREDIT | 400 |                         | Your credit balance is too low to access the Anthropic API
            OUT_OF_CREDIT | 402 |                         | Payment required
            PLAN_LIMIT    | 400 |                         | You have reached your specified API usage limits
            PLAN_LIMIT    | 429 | insufficient_quota      | Your project has hit its monthly spend limit
            PLAN_LIMIT    | 429 | usage_limit_reached     | No
            PLAN_LIMIT    | 402 | usage_window_and_credits_exhausted | No
            BAD_SIGNATURE      | 400 |                         | messages.1.content.0: Invalid `signature` in `thinking` block
            BAD_SIGNATURE      | 400 | invalid_encrypted_content | No
            BAD_SIGNATURE      | 400 |                         | Corrupted thought signature
            UNAUTHORIZED  | 401 |                         | The request signature is invalid
            FORBIDDEN     | 403 |                         | No
            NOT_FOUND     | 404 |                         | No
            SERVER        | 408 |                         | No
            SERVER        | 529 |                         | Overloaded
            """)
    void anErrorHasTheSameKindAsAStatusAndInsideAStream(Kind kind, int status, String code, String message) {
        ObjectNode error = Json.object().put("code", code).put("message", message);
        ProviderError http = ProviderError.parse(
                status, Json.MAPPER.writeValueAsBytes(Json.object().set("error", error)));
        assertThat(http.kind()).isEqualTo(kind);
        assertThat(http.message()).isEqualTo(message);
        String event = "data: " + Json.object().set("error", error.put("status_code", status)) + "\n\n";
        for (Format format : Formats.ALL) {
            assertThat(new Upstream(format, true, event).toStreaming(format).error())
                    .isEqualTo(http);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {'status':402,'code':'a_code','message':'M'}    | a_code         | M
            [{'error':{'code':400,'message':'M'}}]          | upstream_error | M
            {'error':'M'}                                   | upstream_error | M
            {'detail':'M'}                                  | upstream_error | M
            {'error':{'code':'not a code','message':'M'}}   | upstream_error | M
            <html>Bad gateway</html>                        | upstream_error | <html>Bad gateway</html>
            ~ ~                                             | upstream_error | The provider answered HTTP 400
            """)
    void theMessageIsFoundWhereverTheBodyKeepsIt(String body, String code, String message) {
        assertThat(ProviderError.parse(400, json(body).getBytes(UTF_8)))
                .isEqualTo(new ProviderError(Kind.REJECTED, 400, code, message));
    }

    @Test
    void aLongMessageIsCutBetweenCharacters() {
        assertThat(ProviderError.parse(500, "😀".repeat(500_000).getBytes(UTF_8))
                        .message())
                .isEqualTo("😀".repeat(999) + "…");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            prompt is too long: 9000 tokens > 8000 maximum
            This model's maximum context length is 8000 tokens. However, your messages resulted in 9000 tokens.
            This endpoint's maximum context length is 8,000 tokens. However, you requested about 9,000 tokens
            Input length 9000 exceeds the maximum allowed input length of 8000 tokens.
            The input token count (9000) exceeds the maximum number of tokens allowed (8000).
            request (9000 tokens) exceeds the available context size (8000 tokens)
            This model's maximum prompt length is 8000 but the request contains 9000 tokens.
            """)
    void anOverflowKeepsItsNumbersInEachClientsWording(String message) {
        assertThat(ReplyWriter.overflow(ANTHROPIC_MESSAGES, message).message())
                .startsWith("prompt is too long: 9000 tokens > 8000 maximum");
        assertThat(ReplyWriter.overflow(OPENAI_CHAT, message).message())
                .startsWith(
                        "This model's maximum context length is 8000 tokens. However, your messages resulted in 9000 tokens.");
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void anOverflowWithoutNumbersInventsNone(Format client) {
        ClientError error = ReplyWriter.overflow(client, "Too much");
        assertThat(error)
                .isEqualTo(new ClientError(400, "invalid_request_error", "context_length_exceeded", error.message()));
        assertThat(error.message()).doesNotContainPattern("\\d").contains("Too much");
        assertThat(ProviderError.parse(400, ReplyWriter.errorBody(client, error, null))
                        .kind())
                .isEqualTo(Kind.OVERFLOW);
    }

    @Test
    void eachFormatHasItsOwnShape() {
        ClientError error = new ClientError(429, "upstream_error", "slow", "M");
        assertThat(ReplyWriter.errorBody(OPENAI_CHAT, error, "{}"))
                .asString(UTF_8)
                .isEqualTo(json("{'error':{'message':'M','type':'upstream_error','code':'slow'},'route':{}}"));
        assertThat(ReplyWriter.errorEvent(ANTHROPIC_MESSAGES, error, "{\n}"))
                .asString(UTF_8)
                .isEqualTo(
                        json(
                                "event: error\ndata: {'type':'error','error':{'type':'rate_limit_error','message':'M'},'route':{ }}\n\n"));
        JsonNode event = StrictClient.events(OPENAI_RESPONSES, ReplyWriter.errorEvent(OPENAI_RESPONSES, error, null))
                .getFirst();
        assertThat(event.propertyNames())
                .containsExactlyInAnyOrder("type", "code", "message", "param", "error", "sequence_number");
    }
}
