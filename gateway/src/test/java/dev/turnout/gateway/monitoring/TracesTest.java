package dev.turnout.gateway.monitoring;

import static dev.turnout.gateway.monitoring.Routes.SESSION;
import static dev.turnout.gateway.monitoring.Routes.outage;
import static dev.turnout.gateway.monitoring.Routes.verdict;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestGateway;
import dev.turnout.gateway.internal.trace.Traces;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracesTest {
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = Routes.start(folder);
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final String PARENT = "b7ad6b7169203331";

    @Test
    void aTurnContinuesTheClientsTraceWithASpanForEachAttempt() throws IOException {
        gateway.provider.enqueue("weak-model", outage()).enqueue("judge-model", verdict(true));
        try (OtlpReceiver receiver =
                trace(Map.of("OTEL_EXPORTER_OTLP_HEADERS", "x-key=collector"), "00-" + TRACE + "-" + PARENT + "-01")) {
            List<Span> spans = receiver.spans();

            assertThat(spans)
                    .extracting(Span::getName)
                    .containsExactly(
                            "route auto",
                            "chat weak-model",
                            "chat weak-model",
                            "chat judge-model",
                            "chat strong-model");
            assertThat(spans)
                    .extracting(
                            span -> HexFormat.of().formatHex(span.getTraceId().toByteArray()))
                    .containsOnly(TRACE);
            Span turn = spans.getFirst();
            assertThat(turn.getParentSpanId().toByteArray())
                    .isEqualTo(HexFormat.of().parseHex(PARENT));
            assertThat(turn.getTraceState()).isEqualTo("vendor=1");
            assertThat(spans.subList(1, 5)).allSatisfy(call -> {
                assertThat(call.getParentSpanId()).isEqualTo(turn.getSpanId());
                assertThat(call.getEndTimeUnixNano()).isLessThanOrEqualTo(turn.getEndTimeUnixNano());
            });
            assertThat(spans)
                    .filteredOn(span -> span.getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR)
                    .containsExactly(spans.get(1));
            assertThat(OtlpReceiver.attributes(spans.getLast().getAttributesList()))
                    .containsAllEntriesOf(Map.of(
                            "gen_ai.operation.name",
                            "chat",
                            "gen_ai.provider.name",
                            "fake",
                            "gen_ai.request.model",
                            "strong-model",
                            "gen_ai.conversation.id",
                            "s",
                            "gen_ai.usage.input_tokens",
                            100L,
                            "gen_ai.usage.output_tokens",
                            10L,
                            "gen_ai.usage.cache_read.input_tokens",
                            30L,
                            "turnout.cost_usd",
                            "0.00093"));
            assertThat(serviceName(receiver)).isEqualTo("turnout");
            assertThat(receiver.keys).containsOnly("collector");
            assertThat(receiver.batches.toString())
                    .doesNotContain("hello", "fine", "private words", TestGateway.PROVIDER_KEY);
        }
    }

    @Test
    void aMalformedParentStartsANewTrace() throws IOException {
        try (OtlpReceiver receiver = trace(Map.of("OTEL_RESOURCE_ATTRIBUTES", "service.name=edge"), "nonsense")) {
            assertThat(receiver.spans().getFirst().getParentSpanId()).isEmpty();
            assertThat(serviceName(receiver)).isEqualTo("edge");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "OTEL_SERVICE_NAME, unsampled, 00",
        "OTEL_SDK_DISABLED, TRUE, 01",
        "OTEL_TRACES_EXPORTER, none, 01",
        "OTEL_TRACES_SAMPLER, always_off, 01",
        "OTEL_EXPORTER_OTLP_PROTOCOL, grpc, 01"
    })
    void nothingIsSentWhenTheClientOrTheSettingsSaySo(String variable, String value, String flags) throws IOException {
        try (OtlpReceiver receiver = trace(Map.of(variable, value), "00-" + TRACE + "-" + PARENT + "-" + flags)) {
            assertThat(receiver.batches).isEmpty();
        }
    }

    private OtlpReceiver trace(Map<String, String> variables, String traceparent) throws IOException {
        OtlpReceiver receiver = new OtlpReceiver();
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.endpoint());
        try (Traces traces = new Traces(environment)) {
            gateway.gateway.engine().observe(traces);
            assertThat(gateway.client
                            .ask(
                                    OPENAI_CHAT,
                                    "auto",
                                    true,
                                    SESSION,
                                    "s",
                                    "traceparent",
                                    traceparent,
                                    "tracestate",
                                    "vendor=1")
                            .status())
                    .isEqualTo(200);
        }
        return receiver;
    }

    private static Object serviceName(OtlpReceiver receiver) {
        return OtlpReceiver.attributes(receiver.batches.getFirst().getResource().getAttributesList())
                .get("service.name");
    }
}
