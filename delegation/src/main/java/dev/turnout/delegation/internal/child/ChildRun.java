package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.check.ChangeLog;
import dev.turnout.delegation.internal.host.Host;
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
    private final Host host;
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
        Verdict verdict;
        try {
            child.log("goal", child.task.goal());
            child.report(SubagentEvent.Kind.START, child.task.goal());
            if (!Files.isDirectory(start)) {
                throw new IOException(
                        "its working directory " + start + " does not exist; create it, or correct terminal.cwd");
            }
            CheckSpec check = child.task.check();
            verdict = timed(
                    check != null
                            ? new CheckedRun(child, check, start, delegator, details).run()
                            : settings.worktreeIsolation() ? workInWorktree() : work(start));
        } catch (IOException | UncheckedIOException | ConfigException e) {
            verdict = new Verdict(
                    Verdict.Row.CRASHED, null, "setup_failed", "The child could not start: " + e.getMessage() + ".");
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.ERROR, "the child " + child.id() + " crashed", e);
            verdict = new Verdict(
                    Verdict.Row.CRASHED,
                    null,
                    "crashed",
                    "The child crashed with " + e.getClass().getSimpleName() + "; Turnout's log has the cause.");
        }
        child.doing(Pulse.Phase.WAITING, "finishing");
        child.tally.awaitComplete();
        child.end(verdict, details);
    }

    private Verdict workInWorktree() throws IOException {
        Worktree worktree =
                Worktree.create(start, child.id(), host.setup().home().environment());
        try {
            return work(worktree.directory());
        } finally {
            details.set("worktree", worktree.close());
        }
    }

    /** A task without a check works in place. */
    private Verdict work(Path directory) throws IOException {
        ChangeLog.Watch watch = child.tree
                .changes()
                .watch(directory, tool -> child.tree.checkpoint().beforeWriting(start));
        ToolAccess access = new ToolAccess(
                directory, settings.subagentAutoApprove(), settings.inheritMcpToolsets(), child.toolsets, watch, null);
        Optional<Worker> opened =
                AgentWorker.open(child, new AgentWorker.Setup(access, "", child.task.schema(), delegator), details);
        if (opened.isEmpty()) {
            return Verdict.STOPPED;
        }
        Verdict verdict;
        try (Worker worker = opened.get()) {
            verdict = worker.work(Assignment.of(child.task, ""));
        }
        child.tally.attempted(child.tally.end(null, false));
        try {
            ChangeLog.Changed changed = watch.finish(child.file(".patch"));
            changed.paths().forEach(details.putArray("files_changed")::add);
            details.put("diff", Objects.toString(changed.patch(), null))
                    .put("applied", !changed.paths().isEmpty() && !settings.worktreeIsolation());
        } catch (IOException e) {
            details.putNull("files_changed");
            host.setup().warnings().accept("could not find what " + child.id() + " changed: " + e.getMessage());
        }
        return verdict;
    }

    /** A stop that the child's own silence caused is a timeout. */
    private Verdict timed(Verdict verdict) {
        Pulse.Lapse lapse = child.pulse.lapse().orElse(null);
        if (lapse == null || verdict.row() != Verdict.Row.STOPPED) {
            return verdict;
        }
        details.put("timeout_seconds", lapse.limit().toSeconds())
                .put(
                        "timed_out_after_seconds",
                        ResultEntry.seconds(child.snapshot().elapsed(lapse.time())))
                .put("last_event_age", ResultEntry.seconds(lapse.silence()))
                .put("timeout_phase", child.tally.turns() == 0 ? "before_first_llm_call" : "after_llm_calls");
        return new Verdict(
                Verdict.Row.TIMED_OUT,
                verdict.summary(),
                "timeout",
                "The child did nothing for " + lapse.limit().toSeconds() + " s. Its transcript shows where it stuck.");
    }
}
