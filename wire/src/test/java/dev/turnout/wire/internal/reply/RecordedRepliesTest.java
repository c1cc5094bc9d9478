package dev.turnout.wire.internal.reply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ProviderError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Real providers' responses, and a few of our own for a clone that lacks those, carried to every client. */
class RecordedRepliesTest {
    private static final Path RECORDINGS = Path.of(System.getProperty("turnout.shared", "absent"), "data", "wire");
    private static final Path OWN = Path.of("src/test/resources/replies");
    private static final Map<String, Format> FORMATS = Map.of(
            "anthropic", Format.ANTHROPIC_MESSAGES,
            "openai-chat", Format.OPENAI_CHAT,
            "openai-responses", Format.OPENAI_RESPONSES);

    // Usage is: fresh input, cache read, cache write, output, reasoning.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            anthropic/own.json                                       | 15 100 5 30 0     | 1 | read{"path":"a.py"}
            anthropic/own.sse                                        | 15 100 5 30 0     | 1 | read{"path":"a.py"}
            openai-chat/own.json                                     | 20 100 0 30 10    | 0 | read{"path":"a.py"}
            openai-chat/own.sse                                      | 20 100 0 30 10    | 0 | read{"path":"a.py"}
            openai-responses/own.json                                | 20 100 0 30 10    | 1 | read{"path":"a.py"}
            openai-responses/own.sse                                 | 20 100 0 30 10    | 1 | read{"path":"a.py"}
            anthropic/anthropic-cache-read-write.json                | 6 1069 85 110 0   | 0 |
            anthropic/anthropic-compaction-cached-usage.sse          | 281 55096 0 91 0  | 0 |
            anthropic/anthropic-redacted-thinking.sse                | 92 0 0 189 0      | 2 |
            anthropic/anthropic-server-tool-then-tool-call.sse       | 1591 0 0 175 0    | 0 | get_exchange_rate{"from_currency":"USD","to_currency":"EUR"}
            anthropic/anthropic-text.sse                             | 1007 0 0 59 0     | 0 |
            anthropic/anthropic-thinking-tool-call.json              | 398 0 0 155 0     | 1 | get_user_country{}
            anthropic/anthropic-tool-call-cache-write.json           | 7 0 1069 60 0     | 0 | lookup_refund_policy{"order_id":"order-123"}
            anthropic/anthropic-tool-call-no-args.sse                | 565 0 0 48 0      | 0 | updateIssueList{}
            openai-chat/deepseek-reasoning-tool-call-cached.json     | 51 512 0 116 60   | 0 | load_capability{"id":"DICE_ROLL"}
            openai-chat/deepseek-reasoning.sse                       | 6 0 0 212 198     | 0 |
            openai-chat/gemini-tool-call-empty-id.json               | 35 0 0 74 62      | 1 | get_current_time{}
            openai-chat/groq-parallel-tools.json                     | 779 0 0 65 0      | 0 | get_weather{"city":"Paris"}final_result{"city":"Paris","summary":"CurrentweatherinParis"}
            openai-chat/groq-reasoning-tool-call.sse                 | 304 0 0 49 23     | 0 | get_something_by_name{"name":"example"}
            openai-chat/mistral-cached-usage.json                    | 44 224 0 5 0      | 0 |
            openai-chat/mistral-thinking-content-array.sse           | 10 0 0 232 0      | 0 |
            openai-chat/mistral-tool-call-no-index.sse               | 124 0 0 22 0      | 0 | weather{"location":"SanFrancisco"}
            openai-chat/openai-cache-write.json                      | 8 0 4012 4 0      | 0 |
            openai-chat/openai-parallel-tools.sse                    | 364 0 0 40 0      | 0 | get_country{}get_product_name{}
            openai-chat/openai-tool-call.sse                         | 53 0 0 15 0       | 0 | get_capital{"country":"UK"}
            openai-chat/openrouter-reasoning-details.sse             | 43 0 0 36 13      | 1 |
            openai-chat/zai-reasoning.sse                            | 13 0 0 564 561    | 0 |
            openai-responses/deepseek-reasoning-tool-call-cached.sse | 110 256 0 59 14   | 1 | get_temperature{"city":"Tokyo"}
            openai-responses/openai-cache-read.json                  | 8 4012 0 5 0      | 0 |
            openai-responses/openai-reasoning-text-tool-call.sse     | 63 0 0 69 26      | 1 | get_capital{"country":"PotatoLand"}
            openai-responses/openai-reasoning-tool-call.json         | 139 0 0 32 10     | 1 | load_capability{"id":"refunds"}
            openai-responses/openai-reasoning-tool-call.sse          | 53 0 0 469 448    | 1 | final_result{"result":6666}
            openai-responses/openai-tool-search.sse                  | 234 0 0 36 0      | 0 | tool_search{"queries":["exchangeratecurrencyconverterUSDEURcurrent","foreignexchangeUSDtoEURliverate"]}
            """)
    void reachesEveryClient(String file, String tokens, int signatures, String calls) throws IOException {
        Upstream upstream = recording(file);
        long[] n = Stream.of(tokens.split(" ")).mapToLong(Long::parseLong).toArray();
        Usage usage = new Usage(n[0], n[1], n[2], 0, n[3], n[4]);
        String text = wordsAt(
                upstream,
                "/delta/text",
                "/choices/0/delta/content",
                "/choices/0/message/content",
                "/content/0/text",
                "/content/1/text",
                "/output/0/content/0/text",
                "/item/content/0/text?message");
        String reasoning = wordsAt(
                upstream,
                "/delta/thinking",
                "/content/0/thinking",
                "/choices/0/delta/reasoning",
                "/choices/0/delta/reasoning_content",
                "/choices/0/message/reasoning_content",
                "/choices/0/delta/content/0/thinking/0/text",
                "/item/content/0/text?reasoning");
        for (Trip trip : upstream.toEveryClient()) {
            Seen seen = trip.seen();
            Reply reply = trip.reply();
            List<Part.ToolCall> made = reply.message().parts(Part.ToolCall.class);
            assertThat(seen.text().replace("\n", "")).isEqualTo(text.replace("\n", ""));
            assertThat(reply.text().replace("\n", "")).isEqualTo(text.replace("\n", ""));
            assertThat(seen.reasoning()).isEqualTo(reasoning);
            assertThat(String.join(
                                    "",
                                    made.stream()
                                            .map(call -> call.name() + call.arguments())
                                            .toList())
                            .replace(" ", ""))
                    .isEqualTo(calls == null ? "" : calls);
            assertThat(seen.calls().stream().map(call -> call.replace(" ", "")))
                    .containsExactlyElementsOf(made.stream()
                            .map(call -> (call.id() + call.name() + call.arguments()).replace(" ", ""))
                            .toList());
            assertThat(reply.stopReason()).isEqualTo(calls == null ? StopReason.END_TURN : StopReason.TOOL_CALLS);
            assertThat(reply.usage()).isEqualTo(usage);
            assertThat(signaturesOf(reply))
                    .filteredOn(signature -> !signature.toString().contains("turnout_phase"))
                    .hasSize(signatures);
            if (!upstream.format().equals(trip.client().format())) {
                assertThat(countsOf(seen.usage())).containsExactly(usage.prompt(), usage.cacheRead(), usage.output());
                assertThat(trip.text())
                        .doesNotContain(
                                "encrypted_content", "signature_delta", "thought_signature", "reasoning_details");
            }
            assertThat(seen.events().stream().flatMap(event -> event.findValuesAsString("model").stream()))
                    .containsOnly("served-model");
            Random random = new Random(file.hashCode());
            assertThat(Trip.of(upstream, trip.client(), () -> 1).text()).isEqualTo(trip.text());
            assertThat(Trip.of(upstream, trip.client(), () -> 1 + random.nextInt(700))
                            .text())
                    .isEqualTo(trip.text());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "anthropic/anthropic-thinking-tool-call.json",
                "anthropic/anthropic-tool-call-cache-write.json",
                "anthropic/anthropic-cache-read-write.json",
                "openai-chat/openai-cache-write.json",
                "openai-responses/openai-cache-read.json",
                "openai-responses/openai-reasoning-tool-call.json"
            })
    void aBodyInItsOwnFormatChangesOnlyItsModelAndReceipt(String file) throws IOException {
        Upstream upstream = recording(file);
        ObjectNode expected = ((ObjectNode) Json.MAPPER.readTree(upstream.text())).put("model", "served-model");
        expected.set("route", Json.MAPPER.readTree(Trip.RECEIPT));
        Seen seen = upstream.to(Trip.buffered(upstream.format())).seen();
        if (upstream.format().equals(Format.OPENAI_CHAT)) {
            ((ObjectNode) expected.at("/choices/0")).putNull("logprobs");
        }
        assertThat(seen.last()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "anthropic/anthropic-compaction-cached-usage.sse",
                "anthropic/anthropic-server-tool-then-tool-call.sse",
                "openai-responses/openai-reasoning-text-tool-call.sse"
            })
    void aStreamInItsOwnFormatChangesOnlyItsModelAndReceipt(String file) throws IOException {
        Upstream upstream = recording(file);
        List<JsonNode> expected = payloads(upstream);
        expected.forEach(event ->
                event.findParents("model").forEach(parent -> ((ObjectNode) parent).put("model", "served-model")));
        ((ObjectNode) expected.getLast()).set("route", Json.MAPPER.readTree(Trip.RECEIPT));
        assertThat(upstream.toStreaming(upstream.format()).seen().events()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "openai-chat/groq-midstream-error.sse, tool_use_failed, Tool call validation failed",
        "openai-chat/openrouter-midstream-error.sse, upstream_error, Token limit reached"
    })
    void anErrorInMidStreamEndsEveryClientInAnError(String file, String code, String message) throws IOException {
        for (Trip trip : recording(file).toEveryClient()) {
            assertThat(trip.seen().succeeded()).isFalse();
            assertThat(trip.error().kind()).isEqualTo(ProviderError.Kind.REJECTED);
            assertThat(trip.error().status()).isEqualTo(400);
            assertThat(trip.error().code()).isEqualTo(code);
            assertThat(trip.error().message()).startsWith(message);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "anthropic/anthropic-error-400.json, 400, REJECTED, upstream_error, does not support effort level",
        "anthropic/anthropic-error-404.json, 404, NOT_FOUND, upstream_error, model: claude",
        "openai-chat/groq-error-400-tool-use-failed.json, 400, REJECTED, tool_use_failed, validation failed",
        "openai-chat/openai-error-400.json, 400, REJECTED, unsupported_value, Unsupported value",
        "openai-chat/openai-error-404.json, 404, NOT_FOUND, model_not_found, does not exist",
        "openai-chat/openrouter-error-429.json, 429, RATE_LIMIT, upstream_error, temporarily rate-limited",
        "openai-responses/openai-error-400.json, 400, REJECTED, model_not_found, does not exist"
    })
    void anHttpErrorReachesEveryClient(String file, int status, ProviderError.Kind kind, String code, String words)
            throws IOException {
        ProviderError error = ProviderError.parse(status, recording(file).bytes());
        assertThat(error).isEqualTo(new ProviderError(kind, status, code, error.message()));
        ClientError shown = new ClientError(status, "upstream_error", error.code(), error.message());
        for (ReplyShape client : Trip.clients()) {
            byte[] bytes = client.stream()
                    ? ReplyWriter.errorEvent(client.format(), shown, null)
                    : ReplyWriter.errorBody(client.format(), shown, null);
            assertThat(StrictClient.read(client.format(), client.stream(), bytes)
                            .error()
                            .path("message")
                            .asString())
                    .contains(words);
        }
    }

    private static Upstream recording(String file) throws IOException {
        Format format = FORMATS.get(file.substring(0, file.indexOf('/')));
        Path folder = file.contains("/own.") ? OWN : RECORDINGS;
        assumeTrue(Files.isDirectory(folder), "the recordings are absent");
        return new Upstream(format, file.endsWith(".sse"), Files.readString(folder.resolve(file)));
    }

    private static List<JsonNode> payloads(Upstream upstream) {
        Stream<String> json = upstream.streams()
                ? upstream.text()
                        .lines()
                        .filter(line -> line.startsWith("data: {"))
                        .map(line -> line.substring(5))
                : Stream.of(upstream.text());
        return json.map(Json.MAPPER::readTree).toList();
    }

    /** The strings at JSON pointers, joined. A pointer may end in {@code ?type} to demand that type of its item. */
    private static String wordsAt(Upstream upstream, String... pointers) {
        StringBuilder words = new StringBuilder();
        for (JsonNode payload : payloads(upstream)) {
            for (String pointer : pointers) {
                int mark = pointer.indexOf('?');
                boolean applies =
                        mark < 0 || payload.at("/item/type").asString("").equals(pointer.substring(mark + 1));
                JsonNode found = payload.at(mark < 0 ? pointer : pointer.substring(0, mark));
                words.append(applies && found.isString() ? found.stringValue() : "");
            }
        }
        return words.toString();
    }

    private static List<Part.Signature> signaturesOf(Reply reply) {
        return Stream.concat(
                        reply.message().parts(Part.Reasoning.class).stream().map(Part.Reasoning::signature),
                        reply.message().parts(Part.ToolCall.class).stream().map(Part.ToolCall::signature))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The prompt, its cached part and the output, by whichever format's names. */
    private static long[] countsOf(JsonNode usage) {
        return Stream.of(
                        "/prompt_tokens /input_tokens /cache_read_input_tokens /cache_creation_input_tokens",
                        "/prompt_tokens_details/cached_tokens /input_tokens_details/cached_tokens /cache_read_input_tokens",
                        "/completion_tokens /output_tokens")
                .mapToLong(names -> Stream.of(names.split(" "))
                        .mapToLong(name -> usage.at(name).asLong(0))
                        .sum())
                .toArray();
    }
}
