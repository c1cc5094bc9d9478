package dev.turnout.acceptance.observe;

import static dev.turnout.gateway.monitoring.Routes.ANSWER;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.gateway.monitoring.OtlpReceiver;
import dev.turnout.gateway.monitoring.Routes;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.testkit.FakeProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServeReportingTest {

    @TempDir
    Path folder;

    @Test
    void byDefaultEachTurnIsALineAndOpenTelemetryIsNotLoaded() throws Exception {
        Path log = folder.resolve("routing.jsonl");

        String output = serve(
                Map.of("SWITCHYARD_THEORETICAL_CACHE", "1"), List.of("--routing-log-file", log.toString()), client -> {
                    client.ask(OPENAI_CHAT, "direct", false, "user-agent", "claude-cli/2.0.1 (external, cli)");
                    for (String version : List.of("2.1.139", "2.10.0", "2.1.99", "1.0.0")) {
                        client.ask(
                                OPENAI_CHAT,
                                "family",
                                false,
                                "user-agent",
                                "claude-cli/" + version + " (external, cli)");
                    }
                    assertThat(client.get("/v1/stats")
                                    .json()
                                    .at("/models/strong-model/theoretical_cache_hit_rate")
                                    .doubleValue())
                            .isEqualTo(0.75);
                });

        assertThat(output)
                .contains("direct -> weak")
                .containsOnlyOnce("claude-cli/")
                .contains("claude-cli/2.1.99 ");
        assertThat(Files.readAllLines(log)).hasSize(5);
        assertThat(Files.readString(folder.resolve("classes.txt")))
                .contains("io.prometheus.")
                .doesNotContain("io.opentelemetry.");
    }

    @Test
    void warnSilencesTheTurnsAndTheLastTracesAreSentAtTheEnd() throws Exception {
        try (OtlpReceiver receiver = new OtlpReceiver()) {
            Map<String, String> environment = Map.of(
                    "RUST_LOG",
                    "warn",
                    "OTEL_EXPORTER_OTLP_ENDPOINT",
                    receiver.endpoint(),
                    "OTEL_BSP_SCHEDULE_DELAY",
                    "600000");

            String output = serve(
                    environment,
                    List.of(),
                    client -> client.ask(OPENAI_CHAT, "family", false, "user-agent", "claude-cli/1.0.0"));

            assertThat(output).contains("claude-cli/1.0.0").doesNotContain("family -> ");
            assertThat(receiver.spans()).hasSize(2);
        }
    }

    @Test
    void debugShowsReceiptsButTextGoesOnlyToTheRecordingAndNoKeyIsQuoted() throws Exception {
        try (OtlpReceiver receiver = new OtlpReceiver()) {
            Map<String, String> environment = Map.of(
                    "RUST_LOG",
                    "error,switchyard_server=Debug,hyper=off",
                    "OTEL_EXPORTER_OTLP_ENDPOINT",
                    receiver.endpoint(),
                    "OTEL_EXPORTER_OTLP_HEADERS",
                    "hush-hush");

            String output = serve(
                    environment, List.of("--record", "recorded"), client -> client.ask(OPENAI_CHAT, "direct", false));

            assertThat(output)
                    .contains("\"route_id\":\"direct\"", "no traces are sent")
                    .doesNotContain("hush-hush", "hello", TestGateway.PROVIDER_KEY);
            assertThat(Recordings.readAll(folder.resolve("recorded"))
                            .getFirst()
                            .opening()
                            .messages()
                            .getFirst()
                            .text())
                    .isEqualTo("hello");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-V", "serve -V"})
    void printsItsVersion(String arguments) {
        StringWriter out = new StringWriter();

        int status = Main.commandLine(new ProcessEnvironment(Map.of()))
                .setOut(new PrintWriter(out))
                .execute(arguments.split(" ", -1));

        assertThat(status).isZero();
        assertThat(out.toString()).startsWith("turnout ");
    }

    /** Runs the real command, since logging and loaded classes belong to a process, and returns all that it printed. */
    private String serve(Map<String, String> variables, List<String> flags, Consumer<TestClient> traffic)
            throws Exception {
        try (FakeProvider provider = FakeProvider.start().otherwise(request -> ANSWER)) {
            Files.writeString(folder.resolve("routes.toml"), Routes.text().replace("BASE_URL", provider.baseUrl()));
            ProcessBuilder command = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-Xlog:class+load:file=classes.txt",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Main.class.getName(),
                    "serve",
                    "--port",
                    "0");
            command.command().addAll(flags);
            command.environment().clear();
            command.environment().putAll(variables);
            command.environment()
                    .putAll(Map.of("TURNOUT_HOME", folder.toString(), "PROVIDER_KEY", TestGateway.PROVIDER_KEY));
            Process process =
                    command.directory(folder.toFile()).redirectErrorStream(true).start();
            try (BufferedReader output = process.inputReader()) {
                StringWriter printed = new StringWriter();
                try (TestClient client = new TestClient(origin(output, printed))) {
                    traffic.accept(client);
                }
                // Through its handle, which leaves the output open.
                process.toHandle().destroy();
                output.transferTo(printed);
                return printed.toString();
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private static URI origin(BufferedReader output, StringWriter printed) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            printed.append(line).append('\n');
            if (line.startsWith("Listening on ")) {
                return URI.create(line.substring("Listening on ".length()));
            }
        }
        throw new AssertionError("serve ended with: " + printed);
    }
}
