package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.check.ChangeLog;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.task.CheckSpec;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** A child's work, on its own thread: set up its place, run its agent, clear up, report. */
public final class ChildRun implements Runnable {
    private static final System.Logger LOG = System.getLogger(ChildRun.class.getName());

    /** Runs the {@code delegate_task} of a child that works in a directory. */
    public interface Delegator {
        Part.ToolResult call(Child caller, Path directory, Part.ToolCall call);
    }

    private final Child child;
    private final AgentRuntime host;
    private final DelegationSettings settings;
    private final Path start;
    private final Delegator delegator;
    private final ObjectNode details = Json.object();

    public ChildRun(Child child, Path directory, Delegator delegator) {
        this.child = child;
        this.host = child.tree.host();
        this.settings = child.tree.settings();
        this.start = directory;
        this.delegator = delegator;
    }

    @Override
    public void run() {
        ChildOutcome outcome;
        try {
            child.status.log("goal", child.task.goal());
            child.status.report(SubagentEvent.Kind.START, child.task.goal());
            if (!Files.isDirectory(start)) {
                throw new IOException(
                        "its working directory " + start + " does not exist; create it, or correct terminal.cwd");
            }
            CheckSpec check = child.task.check();
            outcome = timed(
                    check != null
                            ? new CheckedRun(child, check, start, delegator, details).run()
                            : settings.worktreeIsolation() ? workInWorktree() : work(start));
        } catch (IOException | UncheckedIOException | ConfigException e) {
            outcome = new ChildOutcome(
                    ChildOutcome.Row.CRASHED,
                    null,
                    "setup_failed",
                    "The child could not start: " + e.getMessage() + ".");
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.ERROR, "the child " + child.id() + " crashed", e);
            outcome = new ChildOutcome(
                    ChildOutcome.Row.CRASHED,
                    null,
                    "crashed",
                    "The child crashed with " + e.getClass().getSimpleName() + "; Turnout's log has the cause.");
        }
        child.status.doing(Watchdog.Phase.WAITING, "finishing");
        child.receiptBuilder.awaitComplete();
        child.end(outcome, details);
    }

    private ChildOutcome workInWorktree() throws IOException {
        Worktree worktree =
                Worktree.create(start, child.id(), host.setup().home().environment());
        try {
            return work(worktree.directory());
        } finally {
            details.set("worktree", worktree.close());
        }
    }

    /** A task without a check works in place. */
    private ChildOutcome work(Path directory) throws IOException {
        ChangeLog.Watch watch = child.tree
                .changes()
                .watch(directory, tool -> child.tree.checkpoint().beforeWriting(start));
        ToolAccess access = new ToolAccess(
                directory, settings.subagentAutoApprove(), settings.inheritMcpToolsets(), child.toolsets, watch, null);
        Optional<Worker> opened =
                AgentWorker.open(child, new AgentWorker.Setup(access, "", child.task.schema(), delegator), details);
        if (opened.isEmpty()) {
            return ChildOutcome.STOPPED;
        }
        ChildOutcome outcome;
        try (Worker worker = opened.get()) {
            outcome = worker.work(TaskPrompt.of(child.task, ""));
        }
        child.receiptBuilder.attempted(child.receiptBuilder.end(null, false));
        try {
            ChangeLog.Changed changed = watch.finish(child.file(".patch"));
            changed.paths().forEach(details.putArray("files_changed")::add);
            details.put("diff", Objects.toString(changed.patch(), null))
                    .put("applied", !changed.paths().isEmpty() && !settings.worktreeIsolation());
        } catch (IOException e) {
            details.putNull("files_changed");
            host.setup().warnings().accept("could not find what " + child.id() + " changed: " + e.getMessage());
        }
        return outcome;
    }

    /** A stop that the child's own silence caused is a timeout. */
    private ChildOutcome timed(ChildOutcome outcome) {
        Watchdog.Lapse lapse = child.watchdog.lapse().orElse(null);
        if (lapse == null || outcome.row() != ChildOutcome.Row.STOPPED) {
            return outcome;
        }
        details.put("timeout_seconds", lapse.limit().toSeconds())
                .put(
                        "timed_out_after_seconds",
                        ResultEntry.seconds(child.snapshot().elapsed(lapse.time())))
                .put("last_event_age", ResultEntry.seconds(lapse.silence()))
                .put("timeout_phase", child.receiptBuilder.turns() == 0 ? "before_first_llm_call" : "after_llm_calls");
        return new ChildOutcome(
                ChildOutcome.Row.TIMED_OUT,
                outcome.summary(),
                "timeout",
                "The child did nothing for " + lapse.limit().toSeconds() + " s. Its transcript shows where it stuck.");
    }
}
