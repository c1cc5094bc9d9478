package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.sandbox.Bubblewrap;
import dev.turnout.delegation.internal.sandbox.PrivateCopy;
import dev.turnout.delegation.internal.sandbox.Sandbox;
import dev.turnout.delegation.internal.tools.TerminalPolicy.Blocked;
import dev.turnout.delegation.internal.tools.TerminalPolicy.Rules;
import dev.turnout.engine.internal.Uninterrupted;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One agent's terminal. Its shell starts with the first command, and again after a timeout. */
final class Terminal implements AutoCloseable {
    /** Linux passes no single argument longer than 128 KiB, and a character takes up to three bytes. */
    private static final int LONGEST_COMMAND = 40_000;

    private final TerminalPolicy policy;
    private final PathPolicy pathPolicy;
    private final @Nullable PrivateCopy copy;
    private final ToolEnvironment toolEnvironment;
    private final boolean autoApprove;
    private final Lock lock = new ReentrantLock();
    private @Nullable Shell shell;
    private @Nullable Sandbox sandbox;
    private boolean warned;
    private boolean closed;

    Terminal(
            TerminalPolicy policy,
            PathPolicy pathPolicy,
            @Nullable PrivateCopy copy,
            ToolEnvironment toolEnvironment,
            boolean autoApprove) {
        this.copy = copy;
        this.policy = policy;
        this.pathPolicy = pathPolicy;
        this.toolEnvironment = toolEnvironment;
        this.autoApprove = autoApprove;
    }

    /** Why no command can run in this directory under this policy, if that is so. */
    static Optional<String> objection(TerminalPolicy policy, Path directory, ToolEnvironment toolEnvironment)
            throws IOException {
        if (policy instanceof Blocked blocked) {
            return Optional.of(blocked.reason());
        }
        if (((Rules) policy).backend() == TerminalPolicy.Backend.LOCAL) {
            return Optional.empty();
        }
        if (Sandbox.holdsHome(directory.toRealPath(), toolEnvironment.userHome())) {
            return Optional.of("no command will run: a sandbox may not see the user's home, and the working directory "
                    + directory + " holds it. Start Turnout in a project's folder, or set terminal.cwd");
        }
        try {
            Bubblewrap.find(toolEnvironment.programs(directory.toRealPath()));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of("no command will run: commands need a sandbox, and " + e.getMessage()
                    + ", or run commands unconfined with `turnout config set terminal.backend local`");
        }
    }

    AgentTool instrument() {
        return AgentTool.builtIn("terminal", this::run);
    }

    private String run(ToolArguments arguments) throws IOException, InterruptedException {
        Rules rules = rules();
        String command = arguments.string("command");
        String workdir = arguments.stringOr("workdir", "");
        Path directory = pathPolicy.resolve(workdir.isEmpty() ? "." : workdir);
        approve(command, directory);
        int seconds = Math.min(arguments.positiveOr("timeout", rules.timeoutSeconds()), rules.timeoutSeconds());
        CommandResult exit = execute(command, directory, seconds);
        int code = exit.code().orElseThrow();
        if (code != 0) {
            throw new ToolFailure("Process exited with code " + code + "\n" + exit.printed());
        }
        return exit.printed().isEmpty() ? "[no output]" : exit.printed();
    }

    void approve(String command, Path directory) {
        if (command.length() > LONGEST_COMMAND || command.indexOf('\0') >= 0) {
            throw new ToolFailure("a command has at most " + LONGEST_COMMAND + " characters and no NUL; use a file");
        }
        rules().approvals().objection(command, directory, autoApprove).ifPresent(reason -> {
            throw new ToolFailure("the command was not run: " + reason + ". Do not work around this; report it.");
        });
    }

    /** Runs a command without asking whether it may. One that does not end by itself is a {@link ToolFailure}. */
    CommandResult execute(String command, Path directory, int seconds) throws IOException, InterruptedException {
        Shell running = prepare();
        CommandResult exit;
        try {
            exit = running.execute(
                    command, showsOriginal() ? Objects.requireNonNull(copy).inOriginal(directory) : directory, seconds);
        } catch (ToolFailure | InterruptedException e) {
            exclusively(this::closeShell);
            throw e;
        }
        StringBuilder printed = new StringBuilder(exit.printed());
        exclusively(() -> {
            if (sandbox != null) {
                sandbox.afterCommand()
                        .forEach(note -> printed.append("\n[").append(note).append(']'));
            }
        });
        return new CommandResult(exit.code(), printed.toString());
    }

    @Override
    public void close() {
        exclusively(() -> {
            closed = true;
            closeShell();
        });
    }

    void stop() {
        exclusively(this::closeShell);
    }

    /** A message with its paths as commands see them. */
    String asSeen(String message) {
        return copy != null && showsOriginal()
                ? message.replace(copy.folder().toString(), copy.original().toString())
                : message;
    }

    private boolean showsOriginal() {
        return copy != null && policy instanceof Rules rules && rules.backend() == TerminalPolicy.Backend.BUBBLEWRAP;
    }

    /** Variables that lead into the original, such as a venv on the {@code PATH}, lead into the copy instead. */
    private Map<String, String> localEnvironment(Rules rules) {
        Map<String, String> environment = new HashMap<>(rules.environment());
        PrivateCopy own = copy;
        if (own != null) {
            Pattern original =
                    Pattern.compile("(?<=^|:)" + Pattern.quote(own.original().toString()) + "(?=$|[/:])");
            environment.replaceAll((name, value) -> original.matcher(value)
                    .replaceAll(Matcher.quoteReplacement(own.folder().toString())));
            environment.put(
                    "GIT_CEILING_DIRECTORIES", own.folder().resolveSibling("").toString());
        }
        return environment;
    }

    private Rules rules() {
        return switch (policy) {
            case Blocked blocked -> throw new ToolFailure(blocked.reason());
            case Rules rules -> rules;
        };
    }

    private Shell prepare() {
        AtomicReference<Shell> ready = new AtomicReference<>();
        exclusively(() -> {
            if (closed) {
                throw new ToolFailure("the terminal is closed");
            }
            if (shell == null || !shell.isOpen()) {
                closeShell();
                shell = start(rules());
            } else if (sandbox != null) {
                sandbox.beforeCommand();
            }
            ready.set(shell);
        });
        return Objects.requireNonNull(ready.get());
    }

    private Shell start(Rules rules) throws IOException {
        Path root = copy == null ? pathPolicy.resolve(".") : copy.original();
        Optional<String> objection = objection(rules, root, toolEnvironment);
        if (objection.isPresent()) {
            if (!warned) {
                warned = true;
                toolEnvironment.warnings().accept(objection.get());
            }
            throw new ToolFailure(objection.get());
        }
        if (rules.backend() == TerminalPolicy.Backend.LOCAL) {
            return Shell.local(localEnvironment(rules), root, toolEnvironment);
        }
        Sandbox.Spec spec = new Sandbox.Spec(
                root,
                toolEnvironment.userHome(),
                toolEnvironment.environment(),
                rules.readOnly(),
                toolEnvironment.pathPolicy(root).hidden(),
                rules.network(),
                copy);
        Sandbox made = Sandbox.create(spec, toolEnvironment.scratch(), toolEnvironment.warnings());
        sandbox = made;
        return new Shell(made.command(), made.environment(rules.environment()), toolEnvironment.secrets(), () -> {});
    }

    private void closeShell() {
        if (shell != null) {
            shell.close();
            shell = null;
        }
        if (sandbox != null) {
            sandbox.close();
            sandbox = null;
        }
    }

    /** A stop must not cut short what is written to the user's repository. */
    private void exclusively(Uninterrupted.Work work) {
        lock.lock();
        try {
            Uninterrupted.run(work);
        } finally {
            lock.unlock();
        }
    }
}
