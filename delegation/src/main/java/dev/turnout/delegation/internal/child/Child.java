package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Ladder;
import dev.turnout.delegation.internal.route.ToolDefinition;
import dev.turnout.delegation.internal.task.Task;
import dev.turnout.delegation.internal.tools.Toolsets;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent.Kind;
import dev.turnout.engine.internal.allowance.WaitingLimit;
import dev.turnout.engine.internal.call.SpendingLimit;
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

    final TaskTree tree;
    final Task task;
    final CancellationToken cancellation = new CancellationToken();
    final TaskReceiptBuilder receiptBuilder;
    final Watchdog watchdog;
    final Toolsets toolsets;
    final Inbox inbox = new Inbox();
    final ChildStatus status;
    private final @Nullable Child parent;
    private final @Nullable Ladder ladder;
    private final Path logs;

    private final TaskReceiptBuilder.Head head;
    private final CompletableFuture<ObjectNode> result = new CompletableFuture<>();

    private final List<Child> subtasks = new ArrayList<>();

    private volatile @Nullable ChildRoute route;

    /**
     * A child without a ladder is one that is about to be {@linkplain #refuse refused}.
     *
     * @param top what its saving is estimated against, if anything
     */
    public Child(
            TaskTree tree,
            @Nullable Child parent,
            Task task,
            @Nullable Ladder ladder,
            @Nullable ChildRoute top,
            Path logs) {
        ChildRoute route = ladder == null ? null : ladder.rungs().getFirst();
        this.ladder = ladder;
        this.logs = logs;
        AgentRuntime host = tree.host();
        Instant now = host.now().truncatedTo(ChronoUnit.MILLIS);
        this.tree = tree;
        this.parent = parent;
        this.task = task;
        this.route = route;
        this.head = new TaskReceiptBuilder.Head(
                host.newId("rcpt_" + HexFormat.of().toHexDigits(now.toEpochMilli(), 12), 16),
                now,
                host.payer().name(),
                tree.session(),
                host.newId("sa-" + task.index() + "-", 8),
                parent == null ? null : parent.head.id(),
                tree.routing().backend());
        this.receiptBuilder = new TaskReceiptBuilder(
                head, route, new TurnReceipts(host.engine().ledger().receipts(), head, top, task.check() != null));
        this.watchdog = new Watchdog(tree.settings().childTimeout(), now);
        this.status = new ChildStatus(this, route == null ? null : new ChildLog(file(".log"), host));
        this.toolsets = task.toolsets()
                .narrowedTo(
                        parent == null ? Toolsets.ALL.narrowedTo(tree.settings().toolsets()) : parent.toolsets);
        if (ladder != null) {
            Stream.concat(ladder.rungs().stream(), Stream.of(ladder.first()))
                    .forEach(rung -> host.secrets().learn(Secrets.NONE.andThoseOf(rung.routeConfig())));
        }
        status.report(Kind.SPAWN_REQUESTED, task.goal());
    }

    public String id() {
        return head.agent();
    }

    public TaskTree tree() {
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
    public synchronized void addChildren(List<Child> children) {
        subtasks.addAll(children);
    }

    synchronized List<Child> subtasks() {
        return List.copyOf(subtasks);
    }

    /** What these children and all below them have cost; null when any part is unknown. */
    public static @Nullable BigDecimal treeCost(List<Child> children) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Child child : children) {
            BigDecimal own = child.receiptBuilder.cost();
            BigDecimal below = treeCost(child.subtasks());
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
        receiptBuilder.begin(next);
    }

    /** One turn's spending: under the tree's budget, and then the key's allowance. */
    SpendingLimit spending() {
        SpendingLimit allowance = new WaitingLimit(tree.host().payer().spending(route().permittedAs()));
        return tree.budget() == null ? allowance : tree.budget().over(allowance);
    }

    /** A file beside its transcript, which is kept as long. */
    Path file(String suffix) {
        return logs.resolve("task-" + task.index() + suffix);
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
        return status.snapshot(head, parent == null ? null : parent.id());
    }

    public void refuse(String reason) {
        end(new ChildOutcome(ChildOutcome.Row.REFUSED, null, "refused", reason), Json.object());
    }

    public void stop() {
        watchdog.stopped(tree.host().now());
        cancellation.cancel();
    }

    public boolean acceptsSteer() {
        return !cancellation.cancelled() && inbox.hasRoom();
    }

    /** Queues a text for the child's next tool result. False if it takes no more. */
    public boolean steer(String message) {
        return acceptsSteer() && inbox.steer(message);
    }

    /** Warns, stops or gives up on a child that has been silent for too long. */
    public void checkForStall() {
        switch (watchdog.take(tree.host().now())) {
            case WELL -> {}
            case NEARLY_OUT ->
                inbox.warn("[That step was silent for most of your limit of "
                        + watchdog.limit().toSeconds()
                        + " s. One that reaches it ends your task, so use shorter steps, or answer now.]");
            case OUT -> stop();
            case FROZEN -> end(status.stalled(), Json.object());
        }
    }

    String receiptId() {
        return head.id();
    }

    String withoutSecrets(String text) {
        return tree.host().secrets().redact(text);
    }

    /** Only the first ending counts: a child that was given up may yet come back. */
    void end(ChildOutcome unredacted, ObjectNode details) {
        ChildOutcome outcome = unredacted.redacted(tree.host().secrets());
        Optional<String> missed = inbox.close();
        if (missed.isEmpty()) {
            return;
        }
        Receipt receipt =
                receiptBuilder.receipt(outcome, details.path("verification").asString("unchecked"));
        tree.host().engine().ledger().receipts().record(receipt);
        ObjectNode entry =
                ResultEntry.of(this, status.end(outcome, details), receipt, details, withoutSecrets(missed.get()));
        status.report(Kind.COMPLETE, entry.path("summary").asString(""));
        result.complete(entry);
    }
}
