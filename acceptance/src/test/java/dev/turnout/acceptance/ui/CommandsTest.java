package dev.turnout.acceptance.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.gateway.TestClient;
import dev.turnout.wire.Format;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code turnout ui} and {@code turnout demo --ui}, each until its thread is interrupted. */
class CommandsTest {
    @TempDir
    Path home;

    private final CompletableFuture<Integer> exit = new CompletableFuture<>();
    private Thread command;
    private TestClient client;

    /** Returns the settings token. */
    private String start(Map<String, String> environment, String... arguments) throws IOException {
        PipedWriter pipe = new PipedWriter();
        BufferedReader output = new BufferedReader(new PipedReader(pipe, 1 << 16));
        command = Thread.ofPlatform().start(() -> {
            try (PrintWriter out = new PrintWriter(pipe, true)) {
                exit.complete(Main.commandLine(new ProcessEnvironment(environment))
                        .setOut(out)
                        .execute(arguments));
            }
        });
        String[] link = output.lines()
                .filter(line -> line.contains("#token="))
                .findFirst()
                .orElseThrow()
                .replaceFirst(".* ", "")
                .split("/ui#token=", 2);
        assertThat(output.readLine()).isEqualTo("Press Ctrl-C to stop.");
        client = new TestClient(URI.create(link[0]));
        return link[1];
    }

    @AfterEach
    void stop() {
        client.close();
        command.interrupt();
        assertThat(exit.join()).isZero();
    }

    @Test
    void uiNeedsNoRoutesFileTakesNoTurnsAndTellsTheBrowserNoSecret() throws Exception {
        Path told = home.resolve("told");
        assertThat(new ProcessBuilder("mkfifo", told.toString()).start().waitFor())
                .isZero();
        Path browser =
                Files.writeString(home.resolve("browser"), "#!/bin/sh\n{ echo \"$@\"; export; } >" + told + "\n");
        Files.setPosixFilePermissions(browser, PosixFilePermissions.fromString("rwx------"));

        String token = start(
                Map.of("TURNOUT_HOME", home.toString(), "BROWSER", browser.toString(), "OPENAI_API_KEY", "sk-mine"),
                "ui");

        assertThat(Files.readAllLines(told).toString())
                .contains("/ui", "BROWSER")
                .doesNotContain(token, "sk-mine");
        assertThat(client.get("/ui").body()).contains("<title>Turnout</title>");
        assertThat(client.get("/api/ui/usage").json().path("models")).isEmpty();
        assertThat(client.ask(Format.OPENAI_CHAT, "none", false).body()).contains("only the dashboard is here");
        client.send("PUT", "/api/delegation/limits", "{\"max_iterations\": 9}", "x-turnout-key", token);
        assertThat(home.resolve("config.yaml")).content().contains("max_iterations: 9");
    }

    @Test
    void theDemoFillsEveryReport() throws IOException {
        String token = start(Map.of(), "demo", "--ui", "--no-open");

        JsonNode overview = client.get("/api/ui/overview?period=30d").json();
        assertThat(overview.at("/over_time/steps").size()).isGreaterThanOrEqualTo(14);
        assertThat(overview.at("/reasons/escalation")).isNotEmpty();
        assertThat(overview.at("/reasons/fallback")).isNotEmpty();
        assertThat(client.get("/api/ui/trees").body()).contains("\"completed\"", "\"refused\"");
        client.send("PATCH", "/api/billing/keep-going-on-credits", "{\"enabled\": true}", "x-turnout-key", token);
        assertThat(client.get("/api/ui/usage")
                        .json()
                        .at("/providers/0/keep_going_on_credits")
                        .asBoolean())
                .isTrue();
    }
}
