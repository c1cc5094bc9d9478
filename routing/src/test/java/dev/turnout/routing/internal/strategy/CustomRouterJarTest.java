package dev.turnout.routing.internal.strategy;

import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.internal.turn.TestRoute;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the documented example as its reader would, and routes with the jar. */
class CustomRouterJarTest {
    private static final Path ROOT = Path.of(System.getProperty("turnout.root"));
    private static final Path EXAMPLE = ROOT.resolve("examples/custom-router/src/main");
    private static final Path SOURCE = EXAMPLE.resolve("java/com/example/PatienceType.java");

    @Test
    void aJarAddsARouteType(@TempDir Path folder) throws IOException {
        Path classes = folder.resolve("classes");
        Path jar = folder.resolve("patience.jar");
        run("javac", "--release", 21, "-cp", System.getProperty("java.class.path"), "-d", classes, SOURCE);
        run("jar", "-cf", jar, "-C", classes, ".", "-C", EXAMPLE.resolve("resources"), ".");

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
            TestRoute route = TestRoute.of(
                    Map.of("type", "patience", "cheap_target", "weak", "strong_target", "strong", "turns", 2), loader);

            assertThat(served(route, task(), task(), task().user("Go on."), task().user("Still wrong.")))
                    .containsExactly("weak", "weak", "weak", "strong");
        }
    }

    @Test
    void thePageShowsTheExampleAsItIs() throws IOException {
        String source = Files.readString(SOURCE);

        assertThat(Files.readString(ROOT.resolve("docs/extending.md")))
                .contains(source.substring(source.indexOf("/**")));
    }

    private static void run(String tool, Object... arguments) {
        String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
                .isZero();
    }
}
