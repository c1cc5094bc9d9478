package dev.turnout.bench.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.cli.internal.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One {@code turnout serve} process. Its warnings go to this one's standard error. */
final class Replica {
    private static final String LISTENING = "Listening on ";

    private final Process process;
    private final CompletableFuture<URI> origin = new CompletableFuture<>();

    Replica(Path home, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xmx512m",
                        // A killed process leaves its temporary files behind.
                        "-Djava.io.tmpdir=" + home,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "serve",
                        "--port=0")
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().put("TURNOUT_HOME", home.toString());
        process = builder.start();
        Thread.ofPlatform().daemon().start(this::readOutput);
    }

    /** Waits until it listens. */
    URI origin() {
        return origin.join();
    }

    ProcessHandle process() {
        return process.toHandle();
    }

    /** Sends SIGKILL. */
    void kill() {
        process().destroyForcibly();
        process.onExit().join();
    }

    /** Sends SIGTERM, and waits for it to drain. */
    void stop() {
        process().destroy();
        process.onExit().join();
    }

    private void readOutput() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines()
                    .filter(line -> line.startsWith(LISTENING))
                    .findFirst()
                    .ifPresent(line -> origin.complete(URI.create(line.substring(LISTENING.length()))));
            output.transferTo(Writer.nullWriter());
        } catch (IOException | UncheckedIOException expected) {
            // The process has ended.
        }
        origin.completeExceptionally(new IllegalStateException("turnout serve ended before it listened"));
    }
}
