package dev.turnout.acceptance;

import dev.turnout.cli.internal.Main;
import dev.turnout.gateway.TestGateway;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code turnout serve} as a process of its own, on the routes file in a home. */
final class ServeProcess implements AutoCloseable {
    final Process process;
    final BufferedReader output;

    /** {@code javaOptions} are for the JVM, and {@code flags} for the command. */
    ServeProcess(Path home, List<String> javaOptions, String... flags) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
        command.addAll(javaOptions);
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "serve", "--port", "0"));
        command.addAll(List.of(flags));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(Map.of("TURNOUT_HOME", home.toString(), "PROVIDER_KEY", TestGateway.PROVIDER_KEY));
        process = builder.start();
        output = process.inputReader();
    }

    String lineWith(String text) throws IOException {
        StringBuilder before = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.contains(text)) {
                return line;
            }
            before.append(line).append('\n');
        }
        throw new AssertionError("ended without `" + text + "`:\n" + before);
    }

    URI origin() throws IOException {
        return URI.create(lineWith("Listening on ").substring("Listening on ".length()));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
