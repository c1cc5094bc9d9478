package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Clip;
import dev.turnout.delegation.internal.agent.Halt;
import dev.turnout.delegation.internal.host.Host;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Ladder;
import dev.turnout.delegation.internal.route.ToolDefinition;
import dev.turnout.delegation.internal.task.Task;
import dev.turnout.delegation.internal.tools.Toolsets;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.delegation.progress.SubagentEvent.Kind;
import dev.turnout.engine.internal.allowance.PatientSpending;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One task from its request to its result, as other threads see and steer it. {@link ChildRun} does its work. */
public final class Child {
    private static final System.Logger LOG = System.getLogger(Child.class.getName());
    private static final int MOST_STEERS = 32;

    final Tree tree;
    final Task task;
    final Halt halt = new Halt();
    final Tally tally;
    final Pulse pulse;
    final Toolsets toolsets;
    private final @Nullable Child parent;
    private final @Nullable Ladder ladder;
    private final Path logs;
    private final @Nullable Transcript transcript;
    private final Tally.Head head;
    private final CompletableFuture<ObjectNode> result = new CompletableFuture<>();
    private final List<String> steers = new ArrayList<>();
    private final List<Child> offspring = new ArrayList<>();
    private @Nullable String warning;
    private boolean over;
    private volatile @Nullable ChildRoute route;
    private volatile String activity = "starting";
    private volatile String status = "running";
    private volatile String lastText = "";
    private volatile @Nullable Instant ended;

    /**
     * A child without a ladder is one that is about to be {@linkplain #refuse refused}.
     *
     * @param top what its saving is estimated against, if anything
     */
    public Child(
            Tree tree,
            @Nullable Child parent,
            Task task,
            @Nullable Ladder ladder,
            @Nullable ChildRoute top,
            Path logs) {
        ChildRoute route = ladder == null ? null : ladder.rungs().getFirst();
        this.ladder = ladder;
        this.logs = logs;
        Host host = tree.host();
        Instant now = host.now().truncatedTo(ChronoUnit.MILLIS);
        this.tree = tree;
        this.parent = parent;
        this.task = task;
        this.route = route;
        this.head = new Tally.Head(
                host.newId("rcpt_" + HexFormat.of().toHexDigits(now.toEpochMilli(), 12), 16),
                now,
                host.payer().name(),
                tree.session(),
                host.newId("sa-" + task.index() + "-", 8),
                parent == null ? null : parent.head.id(),
                tree.routing().backend());
        this.tally = new Tally(
                head, route, new TurnReceipts(host.engine().ledger().receipts(), head.id(), top, task.check() != null));
        this.pulse = new Pulse(tree.settings().childTimeout(), now);
        this.transcript = route == null ? null : new Transcript(logs.resolve("task-" + task.index() + ".log"), host);
        this.toolsets = task.toolsets().narrowedTo(parent == null ? Toolsets.ALL : parent.toolsets);
        if (ladder != null) {
            Stream.concat(ladder.rungs().stream(), Stream.of(ladder.first()))
                    .forEach(rung -> host.secrets().learn(Secrets.NONE.andThoseOf(rung.offering())));
        }
        report(Kind.SPAWN_REQUESTED, task.goal());
    }

    public String id() {
        return head.agent();
    }

    public Tree tree() {
        return tree;
    }

    public Task task() {
        return task;
    }

    /** 1 for the child of a top-level call. */
    public int depth() {
        return parent == null ? 1 : parent.depth() + 1;
    }

    public boolean mayRunCommands() {
        return toolsets.allows("terminal");
    }

    /** The children of a checked task would work outside its copy, so it has none. */
    public boolean orchestrates() {
        return !task.leaf()
                && task.check() == null
                && toolsets.allows(ToolDefinition.NAME)
                && tree.settings().orchestratorEnabled()
                && depth() < tree.settings().maxSpawnDepth();
    }

    public boolean descendsFrom(Child other) {
        return parent != null && (parent.equals(other) || parent.descendsFrom(other));
    }

    /** Counts these among its children, whose cost is part of its {@link #treeCost}. */
    public synchronized void begot(List<Child> children) {
        offspring.addAll(children);
    }

    synchronized List<Child> offspring() {
        return List.copyOf(offspring);
    }

    /** What these children and all below them have cost; null when any part is unknown. */
    public static @Nullable BigDecimal treeCost(List<Child> children) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Child child : children) {
            BigDecimal own = child.tally.cost();
            BigDecimal below = treeCost(child.offspring());
            if (own == null || below == null) {
                return null;
            }
            sum = sum.add(own).add(below);
        }
        return sum.stripTrailingZeros();
    }

    public boolean refused() {
        return route == null;
    }

    public ChildRoute route() {
        return Objects.requireNonNull(route);
    }

    Ladder ladder() {
        return Objects.requireNonNull(ladder);
    }

    /** Its turns go to this route from now on. */
    void moveTo(ChildRoute next) {
        route = next;
        tally.begin(next);
    }

    /** One turn's spending: under the tree's budget, and then the key's allowance. */
    Spending spending() {
        Spending allowance = new PatientSpending(tree.host().payer().spending(route().permittedAs()));
        return tree.budget() == null ? allowance : tree.budget().over(allowance);
    }

    /** A file beside its transcript, which is kept as long. */
    Path file(String suffix) {
        return logs.resolve("task-" + task.index() + suffix);
    }

    /** Tells of a step of a checked task. */
    void progress(String text) {
        doing(Pulse.Phase.WAITING, Clip.line(withoutSecrets(text), 100));
        log("check", text);
        report(Kind.CHECK, text);
    }

    /** The result's entry. It always comes, and never as an exception. */
    public CompletableFuture<ObjectNode> result() {
        return result;
    }

    /** Has this run once the result is there: on the thread that ends the child, or at once if that is past. */
    public void afterwards(Consumer<ObjectNode> action) {
        var unused = result.thenAccept(action).exceptionally(failure -> {
            LOG.log(System.Logger.Level.ERROR, "could not pass on the result of " + id(), failure);
            return null;
        });
    }

    public Subagent snapshot() {
        return new Subagent(
                id(),
                tree.id(),
                parent == null ? null : parent.id(),
                task.index(),
                head.id(),
                Clip.line(withoutSecrets(task.goal()), 500),
                status,
                activity,
                route == null ? null : route.label(),
                tally.model(),
                tally.turns(),
                tally.cost(),
                head.time(),
                ended,
                transcript == null ? null : transcript.file().toString());
    }

    public void refuse(String reason) {
        end(new Verdict(Verdict.Row.REFUSED, null, "refused", reason), Json.object());
    }

    public void stop() {
        pulse.stopped(tree.host().now());
        halt.pull();
    }

    public synchronized boolean acceptsSteer() {
        return !over && !halt.pulled() && steers.size() < MOST_STEERS;
    }

    /** Queues a text for the child's next tool result. False if it takes no more. */
    public synchronized boolean steer(String message) {
        return acceptsSteer() && steers.add(message);
    }

    /** Warns, stops or gives up on a child that has been silent for too long. */
    public void checkPulse() {
        switch (pulse.take(tree.host().now())) {
            case WELL -> {}
            case NEARLY_OUT ->
                warn("[That step was silent for most of your limit of "
                        + pulse.limit().toSeconds()
                        + " s. One that reaches it ends your task, so use shorter steps, or answer now.]");
            case OUT -> stop();
            case FROZEN ->
                end(
                        new Verdict(
                                Verdict.Row.STALLED,
                                lastText.isBlank() ? null : lastText,
                                "stalled",
                                "The child did not stop when told to, and was given up. It was last " + activity + "."),
                        Json.object());
        }
    }

    String receiptId() {
        return head.id();
    }

    void doing(Pulse.Phase phase, String what) {
        pulse.beat(phase, tree.host().now());
        if (ended == null) {
            activity = what;
        }
    }

    void said(String text) {
        lastText = text;
        log("assistant", text);
        report(Kind.TEXT, text);
    }

    void log(String kind, String text) {
        if (transcript != null) {
            transcript.add(kind, text);
        }
    }

    String withoutSecrets(String text) {
        return tree.host().secrets().redact(text);
    }

    void report(Kind kind, String text) {
        try {
            if (ended == null || kind == Kind.COMPLETE) {
                tree.listener().accept(new SubagentEvent(kind, snapshot(), withoutSecrets(text)));
            }
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "a listener failed on an event of " + id(), e);
        }
    }

    synchronized List<String> takeNotes() {
        List<String> notes = new ArrayList<>();
        steers.forEach(steer -> notes.add("[A message from the agent that gave you this task]\n" + steer));
        Optional.ofNullable(warning).ifPresent(notes::add);
        steers.clear();
        warning = null;
        return notes;
    }

    /** Only the first ending counts: a child that was given up may yet come back. */
    void end(Verdict unredacted, ObjectNode details) {
        Verdict verdict = unredacted.redacted(tree.host().secrets());
        String missed;
        synchronized (this) {
            if (over) {
                return;
            }
            over = true;
            missed = withoutSecrets(String.join("\n", steers));
        }
        Receipt receipt = tally.receipt(
                verdict.row().outcome,
                verdict.failureReason(),
                details.path("verification").asString("unchecked"));
        tree.host().engine().ledger().receipts().record(receipt);
        ended = tree.host().now();
        activity = verdict.error() == null ? "" : Clip.line(verdict.error(), 500);
        status = verdict.row().status;
        ObjectNode entry = ResultEntry.of(this, fitted(verdict), receipt, details, missed);
        log("end", status + (activity.isEmpty() ? "" : ": " + activity));
        report(Kind.COMPLETE, entry.path("summary").asString(""));
        result.complete(entry);
    }

    private Verdict fitted(Verdict verdict) {
        return verdict.summary() == null || transcript == null
                ? verdict
                : verdict.saying(
                        transcript.fit(verdict.summary(), tree.settings().maxSummaryChars()));
    }

    private synchronized void warn(String text) {
        warning = text;
    }
}
