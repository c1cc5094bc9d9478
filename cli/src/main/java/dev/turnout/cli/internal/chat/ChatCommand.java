package dev.turnout.cli.internal.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.delegate.AgentOptions;
import dev.turnout.cli.internal.delegate.InterruptOnSignal;
import dev.turnout.cli.internal.delegate.ProgressView;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.routing.ConfigException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** An agent in the terminal. */
@Command(
        name = "chat",
        description = "Talk to an agent that has files, a terminal and delegate_task.",
        footer = "%nIn the chat, /help lists the commands. Without a terminal, each line of input is one entry.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class ChatCommand implements Callable<Integer> {
    private static final Duration FRAME = Duration.ofMillis(250);

    /** Opens the user's terminal, or gives null when there is none. */
    public interface Terminals {
        @Nullable
        Terminal open() throws IOException;
    }

    private final ProcessEnvironment processEnvironment;
    private final InputStream in;
    private final Terminals terminals;

    @Spec
    private CommandSpec spec;

    @Option(
            names = {"-q", "--query"},
            paramLabel = "TEXT",
            description = "Answer this one message, and exit.")
    private @Nullable String query;

    @Option(
            names = {"-m", "--model"},
            paramLabel = "NAME",
            description = "A route or a model. Default: that of config.yaml.")
    private @Nullable String model;

    @Option(names = "--provider", paramLabel = "ID", description = "The provider of --model.")
    private @Nullable String provider;

    @Mixin
    private AgentOptions agents;

    public ChatCommand(ProcessEnvironment processEnvironment) {
        this(
                processEnvironment,
                System.in,
                () -> ProgressView.onTerminal(processEnvironment.environment())
                        ? TerminalBuilder.builder().system(true).build()
                        : null);
    }

    public ChatCommand(ProcessEnvironment processEnvironment, InputStream in, Terminals terminals) {
        this.processEnvironment = processEnvironment;
        this.in = in;
        this.terminals = terminals;
    }

    @Override
    public Integer call() throws IOException, ExecutionException {
        if (provider != null && model == null) {
            throw new ConfigException("--provider goes with --model; give both");
        }
        if (query != null && query.isBlank()) {
            throw new ConfigException("--query is empty; give it the message");
        }
        InterruptOnSignal signal = new InterruptOnSignal();
        try (signal;
                Terminal terminal = query == null ? terminals.open() : null) {
            if (terminal == null) {
                BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
                return run(
                        new PlainScreen(
                                lines,
                                spec.commandLine().getOut(),
                                spec.commandLine().getErr()),
                        status -> {});
            }
            try (LiveScreen screen = new LiveScreen(terminal)) {
                return run(screen, screen::status);
            }
        }
    }

    /** Entries are read on another thread, as reading cannot be interrupted and a signal has to end the children. */
    private int run(Screen screen, Consumer<List<String>> status) throws ExecutionException {
        String question = query;
        try (AgentRuntime host = AgentRuntime.open(
                        agents.setup(processEnvironment, false, warning -> screen.note("warning: " + warning)));
                Chat chat = new Chat(
                        host,
                        screen,
                        question == null
                                ? DelegationSession.Delivery.BACKGROUND
                                : DelegationSession.Delivery.ONE_SHOT)) {
            if (model != null) {
                chat.switches().switchModel(model, provider, false);
            }
            FutureTask<Boolean> entries =
                    new FutureTask<>(() -> question == null ? chat.converse() : chat.ask(question));
            Thread reader =
                    Thread.ofPlatform().daemon().name("turnout-chat-input").start(entries);
            while (!reader.join(FRAME)) {
                status.accept(chat.status());
            }
            return entries.get() || screen.live() ? 0 : 1;
        } catch (InterruptedException e) {
            return 1;
        }
    }
}
