package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class FakeProviderTest {
    private final FakeProvider provider = FakeProvider.start();

    @AutoClose
    private final Client client = new Client(provider);

    @Test
    void servesTheQueueThenTheScriptThenTheCatchAll() throws Exception {
        assertThat(client.ask(Api.CHAT, false).statusCode()).isEqualTo(404);
        provider.otherwise(request -> FakeReply.text("any " + request.model()));
        assertThat(client.ask(Api.CHAT, false).body()).contains("any m");
        provider.always("m", FakeReply.text("scripted")).enqueue("m", FakeReply.text("queued"));

        assertThat(client.ask(Api.CHAT, false).body()).contains("queued");
        assertThat(client.ask(Api.CHAT, false).body()).contains("scripted");
        assertThat(provider.refusals()).singleElement().asString().contains("no reply for 'm'");
    }

    @Test
    void aScriptThatThrowsIsA500ThatSaysWhy() throws Exception {
        provider.script("m", request -> FakeReply.text(request.toolNames().get(7)));

        assertThat(client.ask(Api.CHAT, false).statusCode()).isEqualTo(500);
        assertThat(provider.refusals()).singleElement().asString().contains("IndexOutOfBounds");
    }

    @ParameterizedTest
    @CsvSource({
        "CHAT, prompt_tokens=100 prompt_tokens_details/cached_tokens=20 prompt_tokens_details/cache_write_tokens=70"
                + " completion_tokens=9 completion_tokens_details/reasoning_tokens=4 total_tokens=109 cost=0.25",
        "RESPONSES, input_tokens=100 input_tokens_details/cached_tokens=20 output_tokens=9"
                + " output_tokens_details/reasoning_tokens=4 cost=0.25",
        "MESSAGES, input_tokens=10 cache_read_input_tokens=20 cache_creation_input_tokens=70"
                + " cache_creation/ephemeral_1h_input_tokens=40 output_tokens=9 cost=0.25"
    })
    void reportsUsageAsEachApiCounts(Api api, String expected) throws Exception {
        FakeUsage usage = new FakeUsage(10, 20, 30, 40, 9, 4);
        provider.always("m", FakeReply.text("Hi").usage(usage).cost(new BigDecimal("0.25")));

        JsonNode reported = Json.MAPPER.readTree(client.ask(api, false).body()).path("usage");

        for (String pair : List.of(expected.split(" "))) {
            int equals = pair.indexOf('=');
            assertThat(reported.at("/" + pair.substring(0, equals))).hasToString(pair.substring(equals + 1));
        }
        assertThat(client.ask(api, true).body()).contains("\"cost\":0.25");
        assertThat(provider.billed("m")).isEqualTo(usage.plus(usage)).isEqualTo(provider.billed());
    }

    @ParameterizedTest
    @EnumSource
    void billsUsageThatItDoesNotReport(Api api) throws Exception {
        provider.always("m", FakeReply.text("Hi").usage(3, 1).noUsage());

        assertThat(client.ask(api, false).body() + client.ask(api, true).body()).doesNotContain("_tokens");
        assertThat(provider.billed()).isEqualTo(FakeUsage.of(6, 2));
    }

    @ParameterizedTest
    @CsvSource({
        "CHAT, /choices/0/delta/content, /choices/0/delta/tool_calls/0/function/arguments, length",
        "RESPONSES, /delta, /absent, response.incomplete",
        "MESSAGES, /delta/text, /delta/partial_json, max_tokens"
    })
    void deltasAddUpToTheReply(Api api, String text, String arguments, String stop) throws Exception {
        provider.enqueue(
                "m",
                FakeReply.text("One  two €")
                        .andCall("a", "{\"x\":\"😀😀\"}")
                        .andCall("b", "{")
                        .stop(FakeReply.Stop.LENGTH));

        String stream = client.ask(api, true).body();

        assertThat(Client.events(stream).stream()
                        .map(event -> event.at(text).stringValue("")
                                + event.at(arguments).stringValue(""))
                        .collect(Collectors.joining()))
                .isEqualTo("One  two €{\"x\":\"😀😀\"}{");
        assertThat(stream).contains(stop);
    }

    @Test
    void responsesNumbersItsEventsAndCarriesNamespacedAndCustomCalls() throws Exception {
        provider.enqueue(
                "m", FakeReply.calls(FakeCall.of("spawn", "{}").inNamespace("agents"), FakeCall.custom("patch", "+x")));

        List<JsonNode> events = Client.events(client.ask(Api.RESPONSES, true).body());

        assertThat(events.stream().map(event -> event.get("sequence_number").asLong()))
                .isEqualTo(LongStream.range(0, events.size()).boxed().toList());
        JsonNode output = events.getLast().at("/response/output");
        assertThat(output.at("/0/namespace").asString()).isEqualTo("agents");
        assertThat(output.at("/1/type").asString()).isEqualTo("custom_tool_call");
        assertThat(output.at("/1/input").asString()).isEqualTo("+x");
    }

    @Test
    void anErrorHasTheShapeOfItsApi() throws Exception {
        provider.always("m", FakeReply.error(429, "Slow down").header("retry-after", "3"));

        HttpResponse<String> messages = client.ask(Api.MESSAGES, true);

        assertThat(messages.headers().firstValue("retry-after")).contains("3");
        assertThat(Json.MAPPER.readTree(messages.body()))
                .isEqualTo(Client.json("{'type':'error','error':{'type':'rate_limit_error','message':'Slow down'}}"));
        assertThat(client.ask(Api.CHAT, true).body()).startsWith("{\"error\":{\"message\":\"Slow down\"");
    }

    @Test
    void helperEndpointsLeaveTheQueueAlone() throws Exception {
        provider.enqueue("m", FakeReply.text("kept"))
                .helpers(request -> FakeReply.text("").usage(42, 0));
        JsonNode body = Client.hello(Api.RESPONSES, false);

        assertThat(client.post("/messages/count_tokens?beta=true", body).body()).isEqualTo("{\"input_tokens\":42}");
        assertThat(client.post("/responses/input_tokens", body).body()).contains("\"input_tokens\":42");
        assertThat(client.post("/responses/compact", body).body()).contains("response.compaction");
        assertThat(client.post("/responses", body).body()).contains("kept");
        assertThat(provider.takeRequest().path()).isEqualTo("/v1/messages/count_tokens?beta=true");
    }

    @Test
    void recordsOnlyTheLatestRequests() throws Exception {
        try (Client small = new Client(FakeProvider.builder().recording(2).start())) {
            for (String model : List.of("a", "b", "c")) {
                small.post("/responses", Json.object("model", model));
            }

            assertThat(small.provider().requestCount()).isEqualTo(3);
            assertThat(small.provider().takeRequest("c").header("Authorization"))
                    .isEqualTo("Bearer k");
            assertThat(small.provider().takeRequest().model()).isEqualTo("b");
            assertThat(small.provider().requests()).hasSize(2);
        }
    }

    @Test
    void servesHttp2OverTls() throws Exception {
        FakeProvider secure = FakeProvider.builder().tls().recording(0).start();
        secure.enqueue("m", FakeReply.text("Hi"), FakeReply.text("a b").cutAfter(1));
        HttpClient http = HttpClient.newBuilder()
                .sslContext(trusting(secure.certificatePem()))
                .build();

        try (Client tls = new Client(secure, http)) {
            assertThat(tls.ask(Api.CHAT, true).version()).isEqualTo(HttpClient.Version.HTTP_2);
            assertThatThrownBy(() -> tls.ask(Api.CHAT, true)).isInstanceOf(IOException.class);
            assertThatThrownBy(secure::takeRequest).hasMessageContaining("Recording is off");
        }
    }

    private static SSLContext trusting(String pem) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        var bytes = new ByteArrayInputStream(pem.getBytes(UTF_8));
        store.setCertificateEntry(
                "fake", CertificateFactory.getInstance("X.509").generateCertificate(bytes));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
