package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.wire.Format;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command against a real gateway, with a stand-in for the client. */
class LaunchCommandTest {
    @TempDir
    Path folder;

    @AutoClose
    private TestGateway gateway;

    private final StringWriter errors = new StringWriter();

    @BeforeEach
    void start() throws IOException {
        gateway = TestGateway.start(folder, TestGateway.routes(Format.OPENAI_CHAT, "", "context_window = 50000"));
        Path codex =
                Files.writeString(folder.resolve("codex"), "#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$0.out\"; exit 5");
        Files.setPosixFilePermissions(codex, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void everythingAfterTheClientsNameIsTheClients() throws IOException {
        int status =
                launch("--url", gateway.origin + "/v1/", "codex", "--help", "--config", "a=1", "--", "@notes", "-V");

        assertThat(status).isEqualTo(5);
        List<String> arguments = Files.readAllLines(folder.resolve("codex.out"));
        assertThat(arguments)
                .contains("model=\"auto\"", "model_context_window=50000")
                .contains("model_providers.turnout.base_url=\"" + gateway.origin + "/v1\"")
                .endsWith("--help", "--config", "a=1", "--", "@notes", "-V");
        assertThat(errors.toString()).isEmpty();
    }

    @Test
    void aMistakeStartsNothingAndNamesTheRemedy() {
        String url = gateway.origin.toString();

        assertThat(failure("--url", url, "--route", "cheap", "codex")).contains("--route from: auto, direct");
        assertThat(failure("--url", url, "vim")).contains("claude, codex, opencode");
        assertThat(failure("--url", "localhost:4000", "codex")).contains("whole address");
        assertThat(failure("--url", gateway.provider.url(), "codex")).contains("lists no routes (HTTP 404)");
        FakeProvider stopped = FakeProvider.start();
        stopped.close();
        assertThat(failure("--url", stopped.url(), "codex")).contains("run `turnout serve` there");
        assertThat(folder.resolve("codex.out")).doesNotExist();
    }

    private String failure(String... arguments) {
        errors.getBuffer().setLength(0);
        assertThat(launch(arguments)).isOne();
        return errors.toString();
    }

    private int launch(String... arguments) {
        String here = folder.toString();
        return Main.commandLine(new ProcessEnvironment(Map.of("PATH", here, "HOME", here, "TURNOUT_HOME", here)))
                .setErr(new PrintWriter(errors, true))
                .execute(
                        Stream.concat(Stream.of("launch"), Stream.of(arguments)).toArray(String[]::new));
    }
}
