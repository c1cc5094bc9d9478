package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.tools.TerminalPolicy.Blocked;
import dev.turnout.delegation.internal.tools.TerminalPolicy.Rules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The {@code terminal} tool of one child. Its shell starts with the first command, and again after a timeout. */
final class Terminal implements AutoCloseable {
    /** Linux passes no single argument longer than 128 KiB, and a character takes up to three bytes. */
    private static final int LONGEST_COMMAND = 40_000;

    private final TerminalPolicy policy;
    private final Fence fence;
    private final Premises premises;
    private final boolean autoApprove;
    private final Lock lock = new ReentrantLock();
    private @Nullable Shell shell;
    private boolean closed;

    Terminal(TerminalPolicy policy, Fence fence, Premises premises, boolean autoApprove) {
        this.policy = policy;
        this.fence = fence;
        this.premises = premises;
        this.autoApprove = autoApprove;
    }

    Instrument instrument() {
        return Instrument.builtIn("terminal", arguments -> switch (policy) {
            case Blocked blocked -> throw new ToolFailure(blocked.reason());
            case Rules rules -> run(rules, arguments);
        });
    }

    private String run(Rules rules, Arguments arguments) throws IOException, InterruptedException {
        String command = arguments.string("command");
        if (command.length() > LONGEST_COMMAND || command.indexOf('\0') >= 0) {
            throw new ToolFailure("a command has at most " + LONGEST_COMMAND + " characters and no NUL; use a file");
        }
        rules.approvals().objection(command, autoApprove).ifPresent(reason -> {
            throw new ToolFailure("the command was not run: " + reason + ". Do not work around this; report it.");
        });
        String workdir = arguments.stringOr("workdir", "");
        Path directory = workdir.isEmpty() ? fence.root() : fence.resolve(workdir);
        int seconds = Math.min(arguments.positiveOr("timeout", rules.timeoutSeconds()), rules.timeoutSeconds());
        return shell(rules).run(command, directory, seconds);
    }

    private Shell shell(Rules rules) throws IOException {
        lock.lock();
        try {
            if (closed) {
                throw new ToolFailure("the terminal is closed");
            }
            if (shell == null || !shell.isOpen()) {
                closeShell();
                shell = switch (rules.backend()) {
                    case LOCAL -> Shell.local(rules.environment(), premises);
                    case BUBBLEWRAP -> new Bubblewrap(rules, fence, premises).start();
                };
            }
            return shell;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            closeShell();
        } finally {
            lock.unlock();
        }
    }

    private void closeShell() {
        if (shell != null) {
            shell.close();
        }
    }
}
