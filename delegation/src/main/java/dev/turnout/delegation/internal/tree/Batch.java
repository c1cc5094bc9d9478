package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.child.ChildRun;
import dev.turnout.delegation.internal.child.ResultEntry;
import dev.turnout.delegation.internal.child.TaskTree;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.AgentContext;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Ladder;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.delegation.internal.task.Task;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The children of one call. */
final class Batch {
    /** The agent that calls; without a child, the top-level one. */
    record Parent(TaskTree tree, @Nullable Child child, AgentContext agentContext, Path directory) {}

    private final Parent parent;
    private final AgentRuntime host;
    private final String id;
    private final Instant start;
    private final Path logs;
    private final List<Child> children = new ArrayList<>();
    private final CompletableFuture<Void> ended;

    /** Routes every task. One that has no route gets its result at once; the others wait for {@link #start}. */
    Batch(Parent parent, List<Task> tasks) {
        this.parent = parent;
        this.host = parent.tree().host();
        this.id = parent.child() == null ? parent.tree().id() : host.newId("deleg_", 8);
        this.start = host.now();
        this.logs = LiveLogs.folder(host, id);
        tasks.forEach(task -> children.add(child(task)));
        Optional.ofNullable(parent.child()).ifPresent(caller -> caller.addChildren(children));
        this.ended = CompletableFuture.allOf(
                        children.stream().map(Child::result).toArray(CompletableFuture<?>[]::new))
                .thenRun(this::closeCheckpoint);
        if (parent.child() == null) {
            parent.tree().checkpoint().describe(children.getFirst().snapshot().goal());
        }
    }

    String id() {
        return id;
    }

    DelegationSettings settings() {
        return parent.tree().settings();
    }

    List<Child> children() {
        return children;
    }

    List<Child> running() {
        return children.stream().filter(child -> !child.refused()).toList();
    }

    void start(ChildRun.Delegator delegator) {
        LiveLogs.writeManifest(host, id, children);
        var unused = ended().thenRun(() -> LiveLogs.writeManifest(host, id, children));
        for (Child child : running()) {
            Thread.ofVirtual().name(child.id()).start(new ChildRun(child, directoryOf(child), delegator));
        }
    }

    CompletableFuture<Void> ended() {
        return ended;
    }

    /** Waits for every result. An interrupt stops the children, and stays set. */
    ObjectNode join() {

        try {
            ended.get();
        } catch (InterruptedException e) {
            children.forEach(Child::stop);
            ended.join();
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException("a child's result is never an exception", e);
        }
        ObjectNode joined = Json.object();
        joined.set("results", results(children));
        joined.put("total_duration_seconds", ResultEntry.seconds(Duration.between(start, host.now())));
        if (parent.child() == null && parent.tree().checkpoint().changedFiles()) {
            joined.put("undo", "turnout undo " + id);
        }
        return withTranscripts(
                joined.put("total_cost_usd", Child.treeCost(children)).put("delegation_id", id));
    }

    /** The error of a call whose every task was refused. */
    ObjectNode refusal() {
        ArrayNode results = results(children);
        String reasons = results.valueStream()
                .limit(10)
                .map(entry -> "Task " + entry.path("task_index") + ": "
                        + entry.path("error").asString())
                .collect(Collectors.joining("\n"));
        return Json.object()
                .put("error", "No task could be routed, so none was started.\n" + reasons)
                .set("results", results);
    }

    /** What a background call returns at once. */
    ObjectNode handle(List<ResultGroup> units) {
        List<Child> running = running();
        ObjectNode handle = Json.object()
                .put("status", "dispatched")
                .put("mode", "background")
                .put("count", running.size())
                .put("delegation_id", id);
        ArrayNode goals = handle.putArray("goals");
        ArrayNode ids = handle.putArray("subagent_ids");
        for (Child child : running) {
            goals.add(child.task().goal());
            ids.add(child.id());
        }
        withTranscripts(handle)
                .put(
                        "note",
                        "The results will arrive as a message between your turns. Carry on or end your turn; do not poll.");
        if (running.size() < children.size()) {
            handle.set(
                    "refused", results(children.stream().filter(Child::refused).toList()));
        }
        if (settings().independentCompletions()) {
            units.forEach(unit -> handle.withArrayProperty("units").add(unit.heading()));
        }
        return handle;
    }

    private void closeCheckpoint() {
        if (parent.child() == null) {
            parent.tree().checkpoint().close();
            parent.tree().changes().close();
        }
    }

    private Child child(Task task) {
        TaskTree tree = parent.tree();
        String refusal;
        try {
            Ladder ladder = ladder(task);
            refusal = Stream.concat(ladder.rungs().stream(), Stream.of(ladder.first()))
                    .flatMap(rung -> host.payer().objection(rung.permittedAs()).stream())
                    .findFirst()
                    .orElse(null);
            if (refusal == null) {
                ChildRoute top = tree.options().ladder() != null
                        ? ladder.rungs().getLast()
                        : tree.routing()
                                .ladders()
                                .topRung(parent.agentContext())
                                .orElse(null);
                return new Child(tree, parent.child(), task, ladder, top, logs);
            }
        } catch (RefusedException | ConfigException e) {
            refusal = String.valueOf(e.getMessage());
        }
        Child refused = new Child(tree, parent.child(), task, null, null, logs);
        refused.refuse(refusal);
        return refused;
    }

    private Ladder ladder(Task task) throws RefusedException {
        TaskTree tree = parent.tree();
        if (tree.options().ladder() != null) {
            return tree.options().ladder();
        }
        if (task.check() == null) {
            return Ladder.of(List.of(tree.routing().route(task.index(), task.fields(), parent.agentContext())));
        }
        if (parent.child() != null && !parent.child().mayRunCommands()) {
            throw new RefusedException(
                    "a check is a command, and this agent's task gives it no terminal; leave the check out");
        }
        return tree.routing().ladders().ofTask(task.index(), task.fields(), parent.agentContext());
    }

    /** The parent's own {@code terminal.cwd} is in its directory already, so only another profile's moves a child. */
    private Path directoryOf(Child child) {
        Profile own = child.route().profile();
        return own.name().equals(parent.agentContext().profile().name())
                ? parent.directory()
                : host.policy(own).directory(parent.directory());
    }

    private ObjectNode withTranscripts(ObjectNode answer) {
        ArrayNode transcripts = answer.putArray("live_transcripts");
        running().forEach(child -> transcripts.add(child.snapshot().transcript()));
        return answer;
    }

    private static ArrayNode results(List<Child> ended) {
        return Json.MAPPER
                .createArrayNode()
                .addAll(ended.stream().map(child -> child.result().join()).toList());
    }
}
