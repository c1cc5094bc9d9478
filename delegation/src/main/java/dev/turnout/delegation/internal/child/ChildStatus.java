package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.wire.internal.Texts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What onlookers are told of a child: its present activity, its log and its events. */
final class ChildStatus {
    private static final System.Logger LOG = System.getLogger(ChildStatus.class.getName());

    private final Child child;
    private final @Nullable ChildLog log;
    private volatile String activity = "starting";
    private volatile String state = "running";
    private volatile String lastText = "";
    private volatile @Nullable Instant ended;
    private volatile Subagent.@Nullable Checked checked;

    /** A child that is refused has no log. */
    ChildStatus(Child child, @Nullable ChildLog log) {
        this.child = child;
        this.log = log;
    }

    Subagent snapshot(TaskReceiptBuilder.Head head, @Nullable String parentId) {
        return new Subagent(
                head.agent(),
                child.tree.id(),
                parentId,
                child.task.index(),
                head.id(),
                Texts.line(child.withoutSecrets(child.task.goal()), 500),
                state,
                activity,
                child.refused() ? null : child.route().label(),
                child.receiptBuilder.model(),
                child.receiptBuilder.turns(),
                child.receiptBuilder.cost(),
                head.time(),
                ended,
                log == null ? null : log.file().toString(),
                child.receiptBuilder.knownCost(),
                child.inbox.messagesRead(),
                checked);
    }

    void doing(Watchdog.Phase phase, String what) {
        child.watchdog.beat(phase, child.tree.host().now());
        if (ended == null) {
            activity = what;
        }
    }

    /** Shows how much of a reply has arrived. */
    void writing(long bytes) {
        if (ended == null && bytes > 0) {
            activity = "writing (" + (bytes < 1000 ? bytes + " characters" : bytes / 1000 + "k characters") + ")";
        }
    }

    /** Tells of a step of a checked task. */
    void progress(String text) {
        doing(Watchdog.Phase.WAITING, Texts.line(child.withoutSecrets(text), 100));
        log("check", text);
        report(SubagentEvent.Kind.CHECK, text);
    }

    void said(String text) {
        lastText = text;
        log("assistant", text);
        report(SubagentEvent.Kind.TEXT, text);
    }

    void log(String kind, String text) {
        if (log != null) {
            log.add(kind, text);
        }
    }

    void report(SubagentEvent.Kind kind, String text) {
        try {
            if (ended == null || kind == SubagentEvent.Kind.COMPLETE) {
                child.tree.listener().accept(new SubagentEvent(kind, child.snapshot(), child.withoutSecrets(text)));
            }
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "a listener failed on an event of " + child.id(), e);
        }
    }

    /** The outcome of a child that does not stop when it is told to. */
    ChildOutcome stalled() {
        return new ChildOutcome(
                ChildOutcome.Row.STALLED,
                lastText.isBlank() ? null : lastText,
                "stalled",
                "The child did not stop when told to, and was given up. It was last " + activity + ".");
    }

    /** Notes the end, and returns the outcome with a summary that fits the limit. */
    ChildOutcome end(ChildOutcome outcome, JsonNode details) {
        if (details.has("check")) {
            checked = new Subagent.Checked(
                    details.path("verification").asString("unchecked"),
                    details.at("/check/command").asString(""),
                    details.at("/check/output").asString(""),
                    details.path("diff").stringValue(null),
                    details.path("applied").asBoolean(false));
        }
        ended = child.tree.host().now();
        activity = outcome.error() == null ? "" : Texts.line(outcome.error(), 500);
        state = outcome.row().status;
        log("end", state + (activity.isEmpty() ? "" : ": " + activity));
        return outcome.summary() == null || log == null
                ? outcome
                : outcome.saying(
                        log.fit(outcome.summary(), child.tree.settings().maxSummaryChars()));
    }
}
