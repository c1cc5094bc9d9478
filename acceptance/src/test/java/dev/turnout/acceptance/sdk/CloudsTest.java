package dev.turnout.acceptance.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.anthropic.backends.Backend;
import com.anthropic.bedrock.backends.BedrockBackend;
import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.models.messages.CacheControlEphemeral;
import com.anthropic.models.messages.MessageCreateParams;
import com.anthropic.vertex.backends.VertexBackend;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.genai.Client;
import com.google.genai.types.HttpOptions;
import com.openai.azure.AzureOpenAIServiceVersion;
import com.openai.azure.AzureUrlPathMode;
import com.openai.azure.credential.AzureApiKeyCredential;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import dev.turnout.gateway.PlainServer;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.wire.Format;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.eventstream.HeaderValue;
import software.amazon.awssdk.eventstream.Message;
import software.amazon.awssdk.regions.Region;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turnout and each vendor's own SDK send one server the same request. All credentials are made up. */
class CloudsTest {
    private static final String CLAUDE =
            "{'id':'m','type':'message','role':'assistant','model':'m','content':[{'type':'text','text':'Hello'}],'stop_reason':'end_turn','usage':{'input_tokens':3,'output_tokens':1}}";
    private static final String ON_BEDROCK = "us.anthropic.claude-haiku-4-5-20251001-v1:0";
    private static final String BEDROCK = "platform = 'bedrock'\nregion = 'us-east-1'";
    private static final String VERTEX = "platform = 'vertex'\nregion = 'us-east5'\nproject = 'made-up'";
    private static final String TOKEN = "ya29.made-up-token";

    @TempDir
    Path folder;

    @AutoClose
    final PlainServer cloud = new PlainServer()
            .answer("/invoke", CLAUDE)
            .answer(":rawPredict", CLAUDE)
            .answer(
                    ":generateContent",
                    "{'candidates':[{'finishReason':'STOP','content':{'role':'model','parts':[{'text':'Hello'}]}}]}")
            .answer(
                    "/completions",
                    "{'choices':[{'index':0,'finish_reason':'stop','message':{'role':'assistant','content':'Hello'}}]}");

    @AutoClose
    final PlainServer tokens = new PlainServer()
            .answer("/token", "{'access_token':'" + TOKEN + "','expires_in':3600,'token_type':'Bearer'}");

    @AutoClose
    TestGateway gateway;

    private void start(String format, String model, String keys, Map<String, String> variables) {
        gateway = TestGateway.start(folder, """
            schema_version = 1
            [llm_clients.cloud]
            format = "%s"
            base_url = "%s"
            %s
            [targets.only]
            id = "%s"
            llm_client = "cloud"
            [routes.auto]
            id = "auto"
            type = "passthrough"
            target = "only"
            """.formatted(format, cloud.url(), keys, model), variables);
    }

    /** Sends the SDK's request through Turnout too, and returns what the two sent. */
    private List<PlainServer.Seen> compare(Format client, String... headers) {
        PlainServer.Seen sdk = cloud.seen.remove();
        ObjectNode body = TestClient.body(client, "auto", false, "Hi").without("stream");
        if (sdk.json().has("cache_control")) {
            body.set("cache_control", sdk.json().path("cache_control"));
        }
        assertThat(gateway.client.post(TestClient.path(client), body).body()).contains("Hello");
        PlainServer.Seen ours = cloud.seen.remove();
        assertThat(URLDecoder.decode(ours.address(), UTF_8)).isEqualTo(URLDecoder.decode(sdk.address(), UTF_8));
        assertThat(comparable(ours)).isEqualTo(comparable(sdk));
        assertThat(ours.json().has("anthropic_version")).isEqualTo(sdk.json().has("anthropic_version"));
        for (String header : headers) {
            assertThat(ours.headers().get(header))
                    .as(header)
                    .isNotNull()
                    .isEqualTo(sdk.headers().get(header));
        }
        return List.of(sdk, ours);
    }

    /** Turnout names Anthropic's older version, which takes all that the SDK's does, and which every model has. */
    private static JsonNode comparable(PlainServer.Seen seen) {
        return seen.json()
                .asObject()
                .removeIf(value -> value.isObject() && value.isEmpty())
                .without("anthropic_version");
    }

    private static void askClaude(Backend backend, String model) {
        AnthropicClient client =
                AnthropicOkHttpClient.builder().backend(backend).build();
        client.messages()
                .create(MessageCreateParams.builder()
                        .model(model)
                        .maxTokens(1000)
                        .addUserMessage("Hi")
                        .cacheControl(CacheControlEphemeral.builder().build())
                        .build());
        client.close();
    }

    /** The SDK's backends take no address, but they are interfaces. */
    private Backend at(Backend backend) {
        return (Backend) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Backend.class},
                (proxy, method, arguments) ->
                        method.getName().equals("baseUrl") ? cloud.url() : method.invoke(backend, arguments));
    }

    @Test
    void bedrockWithAKey() {
        start("anthropic_messages", ON_BEDROCK, BEDROCK + "\napi_key_env = 'PROVIDER_KEY'", Map.of());
        askClaude(
                at(BedrockBackend.builder()
                        .apiKey(TestGateway.PROVIDER_KEY)
                        .region(Region.US_EAST_1)
                        .build()),
                ON_BEDROCK);

        compare(Format.ANTHROPIC_MESSAGES, "authorization");
    }

    @Test
    void bedrockWithSignedRequests() {
        start(
                "anthropic_messages",
                ON_BEDROCK,
                BEDROCK,
                Map.of("AWS_ACCESS_KEY_ID", "AKIAMADEUP", "AWS_SECRET_ACCESS_KEY", "made-up-secret"));
        askClaude(
                at(BedrockBackend.builder()
                        .awsCredentials(AwsBasicCredentials.create("AKIAMADEUP", "made-up-secret"))
                        .region(Region.US_EAST_1)
                        .build()),
                ON_BEDROCK);

        assertThat(compare(Format.ANTHROPIC_MESSAGES))
                .allSatisfy(
                        seen -> assertThat(seen.headers().getFirst("authorization"))
                                .matches(
                                        "AWS4-HMAC-SHA256 Credential=AKIAMADEUP/\\d{8}/us-east-1/bedrock/aws4_request, SignedHeaders=\\S*host\\S*x-amz-date\\S*, Signature=[0-9a-f]{64}"));
    }

    @Test
    void bedrockStreamsInBinaryFrames() {
        start("anthropic_messages", ON_BEDROCK, BEDROCK + "\napi_key_env = 'PROVIDER_KEY'", Map.of());
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        Stream.of(
                        "{'type':'message_start','message':{'id':'m','content':[],'usage':{'input_tokens':3}}}",
                        "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':''}}",
                        "{'type':'content_block_delta','index':0,'delta':{'type':'text_delta','text':'Hello'}}",
                        "{'type':'content_block_stop','index':0}",
                        "{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'output_tokens':1}}",
                        "{'type':'message_stop'}")
                .forEach(event -> new Message(
                                Map.of(":event-type", HeaderValue.fromString("chunk")),
                                Json.MAPPER.writeValueAsBytes(Json.object()
                                        .put("bytes", event.replace('\'', '"').getBytes(UTF_8))))
                        .encode(frames));
        cloud.answer("/invoke-with-response-stream", "application/vnd.amazon.eventstream", frames.toByteArray());

        TestClient.Response response = gateway.client.ask(Format.ANTHROPIC_MESSAGES, "auto", true);

        assertThat(response.body()).contains("event: content_block_delta", "Hello");
        assertThat(response.receipt().calls().getFirst().usage()).isEqualTo(Usage.of(3, 1));
    }

    private Map<String, String> googleLogin() throws IOException {
        Path file = Files.writeString(
                folder.resolve("adc.json"),
                Json.object()
                        .put("type", "authorized_user")
                        .put("client_id", "made-up")
                        .put("client_secret", "made-up")
                        .put("refresh_token", "made-up")
                        .put("token_uri", tokens.url() + "/token")
                        .toString());
        return Map.of("GOOGLE_APPLICATION_CREDENTIALS", file.toString());
    }

    private static GoogleCredentials googleToken() {
        return GoogleCredentials.create(new AccessToken(TOKEN, null));
    }

    @Test
    void claudeOnVertex() throws IOException {
        start("anthropic_messages", "claude-haiku-4-5@20251001", VERTEX, googleLogin());
        askClaude(
                at(VertexBackend.builder()
                        .googleCredentials(googleToken())
                        .region("us-east5")
                        .project("made-up")
                        .build()),
                "claude-haiku-4-5@20251001");

        compare(Format.ANTHROPIC_MESSAGES, "authorization");
    }

    @ParameterizedTest
    @CsvSource({"3600, 1", "1, 2"})
    void googlesTokenIsKeptUntilItExpires(int seconds, int fetches) throws IOException {
        tokens.answer("/token", "{'access_token':'" + TOKEN + "','expires_in':" + seconds + "}");
        start("gemini", "gemini-3.6-flash", VERTEX, googleLogin());

        gateway.client.ask(Format.OPENAI_CHAT, "auto", false);
        gateway.client.ask(Format.OPENAI_CHAT, "auto", false);

        assertThat(tokens.seen).hasSize(fetches);
    }

    private void askGemini(Client.Builder builder, String version) {
        try (Client client = builder.httpOptions(HttpOptions.builder()
                        .baseUrl(cloud.url())
                        .apiVersion(version)
                        .build())
                .build()) {
            client.models.generateContent("gemini-3.6-flash", "Hi", null);
        }
    }

    @Test
    void geminiOnVertex() throws IOException {
        start("gemini", "gemini-3.6-flash", VERTEX, googleLogin());
        askGemini(
                Client.builder()
                        .vertexAI(true)
                        .project("made-up")
                        .location("us-east5")
                        .credentials(googleToken()),
                "v1");

        compare(Format.OPENAI_CHAT, "authorization");
    }

    @Test
    void geminiWithAKey() {
        start("gemini", "gemini-3.6-flash", "api_key_env = 'PROVIDER_KEY'", Map.of());
        askGemini(Client.builder().apiKey(TestGateway.PROVIDER_KEY), "v1beta");

        compare(Format.OPENAI_CHAT, "x-goog-api-key");
    }

    @Test
    void azure() {
        start(
                "openai_chat",
                "my-deployment",
                "platform = 'azure'\napi_version = '2024-10-21'\napi_key_env = 'PROVIDER_KEY'",
                Map.of());
        OpenAIClient client = OpenAIOkHttpClient.builder()
                .baseUrl(cloud.url())
                .azureUrlPathMode(AzureUrlPathMode.LEGACY)
                .azureServiceVersion(AzureOpenAIServiceVersion.fromString("2024-10-21"))
                .credential(AzureApiKeyCredential.create(TestGateway.PROVIDER_KEY))
                .build();
        client.chat()
                .completions()
                .create(ChatCompletionCreateParams.builder()
                        .model("my-deployment")
                        .addUserMessage("Hi")
                        .build());
        client.close();

        compare(Format.OPENAI_CHAT, "api-key");
    }
}
