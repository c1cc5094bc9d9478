package dev.turnout.acceptance.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestGateway;
import dev.turnout.wire.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A program that was written against a release works with this build. */
class ProgramsKeepWorkingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("dev.turnout.acceptance.released.Release#all")
    void theJavaApiThatTheManualShowedIsStillThere(Release release) throws IOException {
        assertThat(Surface.api()).containsAll(Files.readAllLines(release.file("api.txt")));
    }

    @ParameterizedTest
    @MethodSource("dev.turnout.acceptance.released.Release#all")
    void everyCommandAndFlagIsStillThere(Release release) throws IOException {
        assertThat(Surface.commands()).containsAll(Files.readAllLines(release.file("commands.txt")));
    }

    @ParameterizedTest
    @MethodSource("dev.turnout.acceptance.released.Release#all")
    void everyEndpointIsStillThere(Release release) throws IOException {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(Format.OPENAI_CHAT))) {
            Predicate<String> missing = line -> {
                String[] words = line.split(" ", -1);
                String answer = gateway.client.send(words[0], words[1], "{}").body();
                return answer.contains("endpoint_not_found") || answer.contains("method_not_allowed");
            };

            assertThat(List.of("GET /v1/nothing", "PUT /v1/models")).allMatch(missing);
            assertThat(Files.readAllLines(release.file("endpoints.txt"))).noneMatch(missing);
        }
    }
}
