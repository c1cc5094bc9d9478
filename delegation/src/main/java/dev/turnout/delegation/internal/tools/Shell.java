package dev.turnout.delegation.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.internal.settings.KnownSecrets;
import dev.turnout.engine.internal.Uninterrupted;
import dev.turnout.routing.internal.judge.Prompts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The process under which all of a child's commands run: {@code shell.sh}. It kills its process group when its input
 * ends, so commands do not outlive Turnout even when Turnout is killed outright.
 */
final class Shell implements AutoCloseable {
    private static final String SCRIPT = Prompts.load(Shell.class, "shell.sh");
    private static final int EXIT_SECONDS = 5;

    private final Process process;
    private final ShellOutput output;
    private final KnownSecrets secrets;
    private final Runnable sweep;
    private final Lock closing = new ReentrantLock();
    private volatile boolean closed;

    /** The shell inside a wrapper. The sweep kills what has left the process group. */
    Shell(List<String> wrapper, Map<String, String> environment, KnownSecrets secrets, Runnable sweep)
            throws IOException {
        String ending = UUID.randomUUID().toString();
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of("bash", "--norc", "-c", SCRIPT, "turnout", ending));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        this.process = builder.start();
        this.output = ShellOutput.follow(process.getInputStream(), ending);
        this.secrets = secrets;
        this.sweep = sweep;
    }

    static Shell local(Map<String, String> environment, Path directory, ToolEnvironment toolEnvironment)
            throws IOException {
        ProcessTree processTree = new ProcessTree();
        Map<String, String> marked = new HashMap<>(environment);
        processTree.mark(marked);
        // A session of its own keeps commands from the user's terminal. macOS has no such program.
        List<String> wrapper =
                toolEnvironment.programs(directory).find("setsid").stream().toList();
        return new Shell(wrapper, marked, toolEnvironment.secrets(), processTree::kill);
    }

    boolean isOpen() {
        return !closed && process.isAlive();
    }

    /** A command that does not end by itself is a {@link ToolFailure}. */
    CommandResult execute(String command, Path directory, int seconds) throws InterruptedException {
        send(directory + "\0" + command + "\0");
        try {
            OptionalInt code = output.awaitExit(seconds);
            if (code.isEmpty()) {
                throw abandon("the terminal ended before the command did");
            }
            return new CommandResult(code, printed());
        } catch (TimeoutException e) {
            throw abandon("the command timed out after " + seconds + " s");
        } catch (InterruptedException e) {
            close();
            throw e;
        }
    }

    private void send(String request) {
        try {
            process.getOutputStream().write(request.getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException gone) {
            // Its output is about to end, and says why better than a broken pipe does.
        }
    }

    private ToolFailure abandon(String problem) {
        close();
        return new ToolFailure(problem + "; all its processes, background ones too, were killed\n" + printed());
    }

    private String printed() {
        return output.take().text(secrets.all());
    }

    @Override
    public void close() {
        closing.lock();
        try {
            if (!closed) {
                Uninterrupted.run(this::end);
                closed = true;
            }
        } finally {
            closing.unlock();
        }
    }

    private void end() throws InterruptedException {
        try {
            process.getOutputStream().close();
        } catch (IOException gone) {
            // Closing the pipe is all that matters, and that has happened.
        }
        if (!process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
        }
        sweep.run();
    }
}
