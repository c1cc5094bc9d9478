package dev.turnout.cli.internal.delegate;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.internal.child.RunOptions;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.tree.CallResult;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent;
import java.io.Console;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Shows a call while it runs: on a terminal as a tree that is redrawn, elsewhere as a line for each start and end. */
public final class ProgressView {
    private static final long FRAME_MILLIS = 200;

    /** Lines that have scrolled off the screen cannot be redrawn. */
    private static final int MOST_LINES = 20;

    private static final String NO_WRAP = "\u001b[?7l";
    private static final String WRAP = "\u001b[?7h";

    private final PrintWriter out;
    private final boolean terminal;
    private final Map<String, Subagent> children = new LinkedHashMap<>();
    private final List<String> unprinted = new ArrayList<>();
    private int drawn;
    private volatile boolean single;

    public ProgressView(PrintWriter out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    /** Java 22 to 24 give a console even to a process that has no terminal. */
    @SuppressWarnings("SystemConsoleNull") // Java 21 and 25 do give null.
    public static boolean onTerminal(Map<String, String> environment) {
        Console console = System.console();
        if (console == null || environment.getOrDefault("TERM", "dumb").equals("dumb")) {
            return false;
        }
        try {
            return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException java21) {
            return true;
        }
    }

    /** Runs a call to its end. An interrupt stops its children instead of leaving them. */
    public CallResult watch(AgentRuntime host, DelegationSession root, String arguments) {
        return watch(host, host.routing(), root, arguments, RunOptions.NONE);
    }

    /** The same for {@code turnout run}. */
    public CallResult watch(
            AgentRuntime host, Routing routing, DelegationSession root, String arguments, RunOptions options) {
        single = !options.equals(RunOptions.NONE);
        DelegationSession.Caller caller =
                new DelegationSession.Caller(routing, routing.root(), DelegationSession.Delivery.JOINED, this::hear);
        CompletableFuture<CallResult> result = new CompletableFuture<>();
        Thread call = Thread.startVirtualThread(
                () -> result.completeAsync(() -> root.call(arguments, caller, options), Runnable::run));
        while (!result.isDone()) {
            try {
                call.join(FRAME_MILLIS);
            } catch (InterruptedException e) {
                call.interrupt();
            }
            root.children().forEach(child -> note(child.snapshot()));
            draw(TreeView.lines(children(), host.now(), MOST_LINES));
        }
        draw(List.of());
        return result.join();
    }

    /** Every child so far, at every depth. */
    public synchronized List<Subagent> children() {
        return List.copyOf(children.values());
    }

    /** Prints a line above the tree, with the next frame. */
    public synchronized void say(String line) {
        unprinted.add(TerminalText.inert(line));
    }

    /** Prints what is still to be said. */
    public void flush() {
        draw(List.of());
    }

    private void hear(SubagentEvent event) {
        Subagent child = event.subagent();
        note(child);
        if (event.kind() == SubagentEvent.Kind.CHECK && (single || !terminal)) {
            say((single ? "" : child.id() + " ") + event.text());
        } else if (!terminal
                && !single
                && (event.kind() == SubagentEvent.Kind.START || event.kind() == SubagentEvent.Kind.COMPLETE)) {
            say(TreeView.line(child, child.started()));
        }
    }

    private synchronized void note(Subagent state) {
        children.merge(state.id(), state, (known, next) -> known.running() ? next : known);
    }

    private synchronized List<String> takeUnprinted() {
        List<String> lines = List.copyOf(unprinted);
        unprinted.clear();
        return lines;
    }

    /** Only the watching thread prints, so output that nobody reads holds up no child. */
    private void draw(List<String> tree) {
        StringBuilder frame = new StringBuilder(drawn == 0 ? "" : "\u001b[" + drawn + "A\r\u001b[J");
        takeUnprinted().forEach(line -> frame.append(line).append('\n'));
        drawn = terminal ? tree.size() : 0;
        if (drawn > 0) {
            frame.append(NO_WRAP).append(String.join("\n", tree)).append(WRAP).append('\n');
        }
        out.print(frame);
        out.flush();
    }
}
