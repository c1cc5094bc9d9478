package dev.turnout.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.JsonNode;

/** Requests recorded from real agents, with their headers, reach a strict provider of every format whole. */
public class RecordedRequestsTest {
    private static final Set<String> OF_THE_CONNECTION = Set.of("host", "connection", "content-length");

    /** A tool that only its own provider can run, and one that only marks a place. */
    private static final Set<String> NOT_CARRIED = Set.of("web_search", "DeferredToolPlaceholder");

    @TempDir
    Path folder;

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void areAcceptedByAStrictProvider(Format format) throws IOException {
        assertAccepted(format, recordings());
    }

    /** A clone has no recordings, but it has these. */
    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void soAreOurOwnSamples(Format format) throws IOException {
        assertAccepted(format, filesIn(Path.of("src/test/resources/requests")));
    }

    private void assertAccepted(Format format, List<Path> files) throws IOException {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(format));
                FakeProvider reader = FakeProvider.start().otherwise(request -> FakeReply.text("Read."));
                TestClient direct = new TestClient(URI.create(reader.url()))) {
            gateway.provider
                    .always("weak-model", FakeReply.text("Accepted"))
                    .always("judge-model", FakeReply.text("{\"escalate\":false,\"reason\":\"fine\"}"));
            for (Path file : files) {
                JsonNode recording = Json.MAPPER.readTree(file);

                TestClient.Response response = send(gateway.client, recording);

                assertThat(gateway.provider.refusals()).as("%s", file).isEmpty();
                assertThat(response.body()).as("%s", file).contains("Accepted");
                send(direct, recording);
                assertSameConversation(reader.takeRequest(), gateway.provider.takeRequest("weak-model"));
            }
        }
    }

    private static void assertSameConversation(ReceivedRequest sent, ReceivedRequest received) {
        assertThat(String.join("\n", received.texts())).contains(sent.texts());
        assertThat(received.toolCalls())
                .extracting("name", "arguments")
                .isEqualTo(sent.toolCalls().stream()
                        .map(call -> tuple(call.name(), call.arguments()))
                        .toList());
        assertThat(received.toolResults().stream().map(ReceivedRequest.ToolResult::text))
                .isEqualTo(sent.toolResults().stream()
                        .map(ReceivedRequest.ToolResult::text)
                        .toList());
        assertThat(received.toolNames().stream().map(name -> name.replace(".", "__")))
                .containsAll(sent.toolNames().stream()
                        .filter(name -> !NOT_CARRIED.contains(name))
                        .map(name -> name.replace(".", "__"))
                        .toList());
    }

    public static TestClient.Response send(TestClient client, JsonNode recording) {
        String[] headers = recording
                .get("headers")
                .propertyStream()
                .filter(header -> !OF_THE_CONNECTION.contains(header.getKey()))
                .flatMap(header -> Stream.of(header.getKey(), header.getValue().asString()))
                .toArray(String[]::new);
        return client.post(recording.get("path").asString(), recording.get("body"), headers);
    }

    public static List<Path> recordings() throws IOException {
        Path requests = Path.of(System.getProperty("turnout.shared"), "requests");
        assumeTrue(Files.isDirectory(requests), "the recorded requests are not here");
        return filesIn(requests);
    }

    private static List<Path> filesIn(Path requests) throws IOException {
        try (Stream<Path> files = Files.list(requests)) {
            List<Path> found = files.sorted().toList();
            assertThat(found).isNotEmpty();
            return found;
        }
    }
}
