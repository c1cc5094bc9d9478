package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.internal.check.ChangeLog;
import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.child.RunOptions;
import dev.turnout.delegation.internal.child.TaskTree;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.AgentContext;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.task.CallAction;
import dev.turnout.delegation.internal.task.CallParser;
import dev.turnout.delegation.internal.task.Images;
import dev.turnout.delegation.internal.task.InvalidCallException;
import dev.turnout.delegation.internal.task.Task;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.engine.internal.allowance.Budget;
import dev.turnout.ledger.internal.Delegations;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.Part;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** One conversation's {@code delegate_task}, and every child that it has running. Safe to share between threads. */
public final class DelegationSession implements AutoCloseable {
    /** How a caller gets its results. */
    public enum Delivery {
        /** The call waits. */
        JOINED,
        /** The call waits, and all calls together may start only {@code oneshot_max_children}. */
        ONE_SHOT,
        /** The call returns a handle, and the results come to the {@link Mailbox}. */
        BACKGROUND
    }

    /**
     * Who is calling.
     *
     * @param agentContext what its children inherit: {@code routing.root()}, unless it has changed its model
     * @param listener hears this call's children at every depth, on their threads
     */
    public record Caller(
            Routing routing, AgentContext agentContext, Delivery delivery, Consumer<SubagentEvent> listener) {}

    private final AgentRuntime host;
    private final String session;
    private final Mailbox mailbox;
    private final Supervisor supervisor;
    private final AtomicInteger inBackground = new AtomicInteger();
    private final AtomicInteger oneShotChildren = new AtomicInteger();
    private final Set<Batch> unfinished = ConcurrentHashMap.newKeySet();
    private volatile boolean paused;

    /** A later root with the same conversation name gets the background results that this one does not deliver. */
    public DelegationSession(AgentRuntime host, String conversation) {
        this.host = host;
        this.session = host.newId("sess_", 16);
        TreePublisher publisher = new TreePublisher(
                host, new Delegations.Root(session, conversation, host.payer().name()));
        this.mailbox = new Mailbox(publisher);
        this.supervisor = new Supervisor(publisher, mailbox);
        LiveLogs.prune(host);
    }

    /** The session on the receipts of all its children. */
    public String session() {
        return session;
    }

    public Mailbox mailbox() {
        return mailbox;
    }

    /** The running children, at every depth, oldest first. */
    public List<Child> children() {
        return supervisor.running();
    }

    /** Makes calls that would start children fail, or lets them work again. */
    public void pause(boolean pause) {
        paused = pause;
    }

    /** Runs a call. Interrupting a call that waits stops its children, and it then returns their partial results. */
    public CallResult call(String arguments, Caller caller) {
        return call(arguments, caller, RunOptions.NONE);
    }

    /** The same for {@code turnout run}. Of its limit and that of the settings, the lower holds. */
    public CallResult call(String arguments, Caller caller, RunOptions options) {
        BigDecimal configured = caller.routing().settings().maxCostUsd();
        boolean own = options.maxUsd() != null
                && (configured == null || options.maxUsd().compareTo(configured) <= 0);
        BigDecimal limit = own ? options.maxUsd() : configured;
        String id = host.newId("deleg_", 8);
        TaskTree tree = new TaskTree(
                id,
                host,
                caller.routing(),
                session,
                limit == null
                        ? null
                        : new Budget(limit, own ? "--max-usd" : "delegation.max_cost_usd", BigDecimal.ZERO, usd -> {}),
                host.checkpoint(id),
                new ChangeLog(host),
                options,
                caller.listener());
        return run(
                arguments,
                new Batch.Parent(
                        tree,
                        null,
                        caller.agentContext(),
                        host.directory(caller.agentContext().profile())),
                caller.delivery());
    }

    /** Stops every child, and returns when each has its result and has left no process or request behind. */
    public void stop() {
        supervisor.stopAll();
    }

    @Override
    public void close() {
        supervisor.close();
        // A call in the background takes its last snapshot after its children have ended.
        unfinished.forEach(batch -> batch.ended().join());
    }

    private Part.ToolResult callFrom(Child caller, Path directory, Part.ToolCall call) {
        Batch.Parent parent =
                new Batch.Parent(caller.tree(), caller, caller.route().agentContext(), directory);
        return run(call.arguments(), parent, Delivery.JOINED).answering(call);
    }

    private CallResult run(String arguments, Batch.Parent parent, Delivery delivery) {
        Child caller = parent.child();
        ChildControl control = new ChildControl(children().stream()
                .filter(child -> caller == null || child.descendsFrom(caller))
                .toList());
        CallParser reader = new CallParser(
                parent.tree().settings().maxConcurrentChildren(),
                new Images(
                        parent.directory(),
                        caller != null
                                || delivery != Delivery.JOINED
                                || host.setup().overMcp()));
        try {
            return CallResult.of(
                    switch (reader.read(arguments)) {
                        case CallAction.Spawn(List<Task> tasks) -> spawn(tasks, parent, delivery);
                        case CallAction.ListChildren() -> control.list(host.now());
                        case CallAction.Steer(String id, String message) -> control.steer(id, message);
                        case CallAction.Stop(String id) -> control.stop(id);
                    });
        } catch (InvalidCallException | ConfigException | StoreException e) {
            return CallResult.failure(String.valueOf(e.getMessage()));
        }
    }

    private ObjectNode spawn(List<Task> tasks, Batch.Parent parent, Delivery delivery) throws InvalidCallException {
        DelegationSettings settings = parent.tree().settings();
        admit(parent);
        if (delivery == Delivery.ONE_SHOT) {
            takeOneShot(tasks.size(), settings.oneshotMaxChildren());
        }
        Batch batch = new Batch(parent, tasks);
        supervisor.adopt(batch.children());
        if (batch.running().isEmpty()) {
            return batch.refusal();
        }
        int most = settings.maxConcurrentChildren();
        if (delivery == Delivery.BACKGROUND
                && inBackground.getAndUpdate(calls -> Math.min(calls + 1, Math.max(calls, most))) < most) {
            ObjectNode handle = batch.handle(mailbox.expect(batch));
            unfinished.add(batch);
            var unused = batch.ended().thenRun(() -> {
                inBackground.decrementAndGet();
                unfinished.remove(batch);
            });
            batch.start(this::callFrom);
            return handle;
        }
        batch.start(this::callFrom);
        ObjectNode joined = batch.join();
        return delivery == Delivery.BACKGROUND
                ? joined.put(
                        "note", most + " calls were already in the background, so this one waited for its results.")
                : joined;
    }

    private void admit(Batch.Parent parent) throws InvalidCallException {
        DelegationSettings settings = parent.tree().settings();
        Optional<String> blocked = parent.tree().routing().blocked();
        if (blocked.isPresent()) {
            throw new InvalidCallException(blocked.get());
        }
        if (paused || supervisor.closed()) {
            throw new InvalidCallException(
                    "Starting children is paused. Do the work yourself, or try again when the user has resumed it.");
        }
        Child caller = parent.child();
        if (caller != null
                && !caller.orchestrates()
                && caller.depth() < settings.maxSpawnDepth()
                && settings.orchestratorEnabled()) {
            throw new InvalidCallException("This agent's task does not let it delegate. Do the work yourself.");
        }
        if (caller != null && !caller.orchestrates()) {
            throw new InvalidCallException(
                    "The depth limit is reached (delegation.max_spawn_depth is %d%s), so this agent cannot delegate. Do the work yourself."
                            .formatted(
                                    settings.maxSpawnDepth(),
                                    settings.orchestratorEnabled() ? "" : ", and orchestrator_enabled is off"));
        }
    }

    private void takeOneShot(int count, int most) throws InvalidCallException {
        int before = oneShotChildren.getAndUpdate(
                started -> most == 0 || started + count <= most ? started + count : started);
        if (most > 0 && before + count > most) {
            throw new InvalidCallException(
                    "A one-shot run may start %d children (delegation.oneshot_max_children), and has started %d. Do the rest yourself."
                            .formatted(most, before));
        }
    }
}
