package dev.turnout.delegation.internal.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** The git program, with no hooks, no network and none of the process's secrets. It needs git 2.31. Immutable. */
public final class Git {
    private static final Set<String> INHERITED = Set.of(
            "HOME",
            "XDG_CONFIG_HOME",
            "GIT_CONFIG_GLOBAL",
            "GIT_CONFIG_SYSTEM",
            "GIT_CONFIG_NOSYSTEM",
            "GIT_CEILING_DIRECTORIES");

    /** Writing to a pipe would hold a virtual thread's carrier, and there are few of those. */
    private static final Executor PIPES =
            task -> Thread.ofPlatform().daemon().name("git").start(task);

    /** How a command ended. */
    @SuppressWarnings("ArrayRecordComponent") // The output is read once, and never compared.
    public record Result(int status, byte[] output, String errors) {
        public String text() {
            String text = new String(output, UTF_8);
            return text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
        }

        /** The output of a command that was given {@code -z}. */
        public List<String> records() {
            return Stream.of(new String(output, UTF_8).split("\0"))
                    .filter(record -> !record.isEmpty())
                    .toList();
        }
    }

    private final TrustedPrograms programs;
    private final Map<String, String> environment;
    private final Path directory;

    private Git(TrustedPrograms programs, Map<String, String> environment, Path directory) {
        this.programs = programs;
        this.environment = environment;
        this.directory = directory;
    }

    public static Git of(TrustedPrograms programs, Map<String, String> usersEnvironment) {
        Map<String, String> environment = new HashMap<>(usersEnvironment);
        environment.keySet().retainAll(INHERITED);
        environment.putAll(Map.of(
                "PATH", programs.path(), "LC_ALL", "C", "GIT_OPTIONAL_LOCKS", "0", "GIT_ALLOW_PROTOCOL", "none"));
        return new Git(programs, environment, Path.of("/"))
                .withSetting("core.hooksPath", "/dev/null")
                .withSetting("core.fsmonitor", "false");
    }

    public boolean installed() {
        return programs.find("git").isPresent();
    }

    public Git in(Path otherDirectory) {
        return new Git(programs, environment, otherDirectory);
    }

    public Git withVariable(String name, Object value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value.toString());
        return new Git(programs, more, directory);
    }

    public Git withSetting(String key, String value) {
        int count = Integer.parseInt(environment.getOrDefault("GIT_CONFIG_COUNT", "0"));
        return withVariable("GIT_CONFIG_KEY_" + count, key)
                .withVariable("GIT_CONFIG_VALUE_" + count, value)
                .withVariable("GIT_CONFIG_COUNT", count + 1);
    }

    /** Runs a command that must succeed. */
    public Result run(String... arguments) throws IOException {
        return feed("", arguments);
    }

    /** Runs a command that must succeed, with this on its standard input. */
    public Result feed(String input, String... arguments) throws IOException {
        Result result = attempt(input, arguments);
        if (result.status() != 0) {
            throw new IOException("git " + arguments[0] + " failed: "
                    + result.errors().lines().findFirst().orElse("status " + result.status()));
        }
        return result;
    }

    /** Runs a command to its end. Neither an interrupt nor the user's Ctrl-C stops it halfway. */
    public Result attempt(String input, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        programs.find("setsid").ifPresent(command::add);
        command.add(programs.find("git").orElseThrow(() -> new IOException("git is not on the PATH; install it")));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        PIPES.execute(() -> send(input, process));
        CompletableFuture<byte[]> errors = CompletableFuture.supplyAsync(() -> errorsOf(process), PIPES);
        try (InputStream output = process.getInputStream()) {
            byte[] bytes = output.readAllBytes();
            return new Result(process.onExit().join().exitValue(), bytes, new String(errors.join(), UTF_8).strip());
        }
    }

    private static void send(String input, Process process) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        } catch (IOException ended) {
            // Its status and its errors say why it stopped reading.
        }
    }

    private static byte[] errorsOf(Process process) {
        try (InputStream errors = process.getErrorStream()) {
            return errors.readAllBytes();
        } catch (IOException ended) {
            return new byte[0];
        }
    }
}
