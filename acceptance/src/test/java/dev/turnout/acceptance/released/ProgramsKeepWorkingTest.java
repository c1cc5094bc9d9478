package dev.turnout.acceptance.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.acceptance.TestGateway;
import dev.turnout.wire.Format;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiClass;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A program that was written against a release works with this build. */
class ProgramsKeepWorkingTest {
    @TempDir
    Path folder;

    /** What japicmp says of each class whose change would break a program's source or its binary. */
    private static String breaks(Path before, Path after) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        // The frameworks that the integrations extend are the application's to provide.
        options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
        List<JApiClass> broken = new JarArchiveComparator(options)
                        .compare(
                                new JApiCmpArchive(before.toFile(), "before"),
                                new JApiCmpArchive(after.toFile(), "after"))
                        .stream()
                        .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
                        .collect(Collectors.toCollection(ArrayList::new));
        Options output = Options.newDefault();
        output.setOutputOnlyModifications(true);
        return broken.isEmpty() ? "" : new StdoutOutputGenerator(output, broken).generate();
    }

    @ParameterizedTest
    @MethodSource("dev.turnout.acceptance.released.Release#all")
    void theJavaApiIsCompatible(Release release) throws IOException {
        assertThat(breaks(release.file("api.jar"), Surface.api(folder.resolve("now.jar"))))
                .isEmpty();
    }

    @Test
    void aRemovedClassCountsAsABreak() throws IOException {
        Path whole = Surface.api(folder.resolve("whole.jar"));
        Path less = Files.copy(whole, folder.resolve("less.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(less)) {
            Files.delete(jar.getPath("dev/turnout/routing/Router.class"));
        }

        assertThat(breaks(whole, less)).contains("REMOVED INTERFACE", "dev.turnout.routing.Router");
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
