package dev.turnout.acceptance.entrances;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** A command on a thread of this process, with an input to type into and outputs to wait on. */
final class Running implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 60;

    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();
    final InputStream in;
    private final OutputStream keys;
    private FutureTask<Integer> exit;
    private Thread thread;
    private int seen;

    Running() throws IOException {
        Pipe pipe = Pipe.open();
        in = Channels.newInputStream(pipe.source());
        keys = Channels.newOutputStream(pipe.sink());
    }

    void start(Object command, String... arguments) {
        CommandLine line = new CommandLine(command)
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(new PrintWriter(err, true, UTF_8));
        exit = new FutureTask<>(() -> line.execute(arguments));
        thread = Thread.ofPlatform().start(exit);
    }

    void type(String text) throws IOException {
        keys.write(text.getBytes(UTF_8));
    }

    /** The first match in the output after the last one that was waited for. */
    String await(String regex) throws Exception {
        Matcher match = awaitIn(out, regex, seen);
        seen = match.end();
        return match.group();
    }

    String awaitError(String regex) throws Exception {
        return awaitIn(err, regex, 0).group();
    }

    /** Ends the input, and gives the exit status. */
    int finish() throws Exception {
        keys.close();
        return exit.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    /** As a signal does. */
    @Override
    public void close() throws IOException {
        if (thread != null) {
            thread.interrupt();
            assertThat(exit).succeedsWithin(PATIENCE_SECONDS, TimeUnit.SECONDS);
        }
        keys.close();
    }

    static ProcessHandle processIn(Path pidFile) throws Exception {
        assertThat(soon(() -> Files.exists(pidFile)))
                .as("the command has started")
                .isTrue();
        return ProcessHandle.of(Long.parseLong(Files.readString(pidFile).strip()))
                .orElseThrow();
    }

    /** A killed process that nobody has reaped yet has no command. */
    static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    static boolean soon(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!condition.call()) {
            if (System.nanoTime() > deadline) {
                return false;
            }
            Thread.sleep(10);
        }
        return true;
    }

    private Matcher awaitIn(ByteArrayOutputStream stream, String regex, int from) throws Exception {
        Pattern pattern = Pattern.compile(regex);
        soon(() -> exit.isDone() || pattern.matcher(stream.toString(UTF_8)).find(from));
        Matcher match = pattern.matcher(stream.toString(UTF_8));
        assertThat(match.find(from))
                .as("%s in:%n%s%n%s", regex, out.toString(UTF_8), err.toString(UTF_8))
                .isTrue();
        return match;
    }
}
