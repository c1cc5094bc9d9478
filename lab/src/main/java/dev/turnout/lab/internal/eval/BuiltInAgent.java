package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.agent.ModelClient;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.host.WorkspacePrompt;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.delegation.internal.tools.Toolbox;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Does tasks with Turnout's own agent loop. */
final class BuiltInAgent {
    private static final String INSTRUCTIONS = Prompts.load(BuiltInAgent.class, "instructions.md");

    private final AgentRuntime host;
    private final TaskDefaults method;
    private final DelegationSettings settings;
    private final ToolPolicy policy;
    private final Map<String, RunRecorder> bySession = new ConcurrentHashMap<>();

    BuiltInAgent(AgentRuntime host, TaskDefaults method) {
        this.host = host;
        this.method = method;
        this.settings = host.routing().settings();
        this.policy = host.policy(host.setup().home().launcher());
        host.engine().recordTo(turn -> meter(turn.receipt()).ifPresent(meter -> meter.heard(turn)));
        host.engine().observe(turn -> meter(turn.receipt()).ifPresent(meter -> meter.finished(turn)));
    }

    /** Returns once the last judge has ended. A run that takes too long ends as stopped. */
    Agent.Ending run(
            PlannedRun slot,
            Path directory,
            RunRecorder meter,
            Supplier<SpendingLimit> spending,
            CancellationToken cancellation)
            throws IOException {
        String session = host.newId("eval_", 16);
        List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
        ModelClient line = new ModelClient(
                host.engine(),
                slot.contestant().routeConfig(),
                session,
                null,
                host.payer().name(),
                null,
                spending,
                null,
                bytes -> {},
                (receipt, finished) -> receipts.add(finished.thenApply(FinishedTurn::receipt)));
        CompletableFuture<Boolean> inTime =
                new CompletableFuture<Boolean>().completeOnTimeout(false, method.seconds(), TimeUnit.SECONDS);
        var unused = inTime.thenAccept(punctual -> {
            if (!punctual) {
                cancellation.cancel();
            }
        });
        bySession.put(session, meter);
        try {
            return slot.task().recorded()
                    ? reply(slot.task().opening(), line, cancellation)
                    : work(slot.task(), directory, line, cancellation);
        } finally {
            receipts.forEach(CompletableFuture::join);
            inTime.complete(true);
            bySession.remove(session);
        }
    }

    /** A recording's tools are its client's, so its first reply is as far as we can take it. */
    private static Agent.Ending reply(Conversation opening, ModelClient line, CancellationToken cancellation) {
        try {
            Reply reply = line.ask(opening, cancellation);
            Stream<String> calls = reply.message().parts(Part.ToolCall.class).stream()
                    .map(call -> Json.object()
                            .put("name", call.name())
                            .put("arguments", call.arguments())
                            .toString());
            String text = Stream.concat(Stream.of(reply.text()), calls).collect(Collectors.joining("\n"));
            return new Agent.Ending.Answered(text.strip(), reply.stopReason() == StopReason.LENGTH);
        } catch (CallException e) {
            return cancellation.cancelled() ? new Agent.Ending.Stopped("") : new Agent.Ending.Failed("", e);
        }
    }

    /** Without MCP servers: what their tools do is real, and would be done once for every run. */
    private Agent.Ending work(EvalTask task, Path directory, ModelClient line, CancellationToken cancellation)
            throws IOException {
        try (Toolbox toolbox = host.toolboxes()
                .open(
                        task.commit() == null ? policy : task.commit().history().policy(directory),
                        ToolAccess.inScratchFolder(directory, settings.subagentAutoApprove()))) {
            Agent.Tools tools = new Agent.Tools() {
                @Override
                public List<Tool> definitions() {
                    return method.tools() ? toolbox.definitions() : List.of();
                }

                @Override
                public Part.ToolResult run(Part.ToolCall call) throws InterruptedException {
                    return method.tools()
                            ? toolbox.run(call)
                            : new Part.ToolResult(call.id(), List.of(new Part.Text("There are no tools.")), true);
                }
            };
            Agent agent = new Agent(
                    method.tools() ? INSTRUCTIONS + "\n\n" + WorkspacePrompt.of(directory, policy) : INSTRUCTIONS,
                    tools,
                    new Agent.Limits(method.maxTurns(), settings.compressionThresholdTokens()),
                    new Agent.Listener() {});
            return agent.run(Message.of(Role.USER, task.prompt()), line, cancellation);
        }
    }

    private Optional<RunRecorder> meter(Receipt receipt) {
        return Optional.ofNullable(receipt.session()).map(bySession::get);
    }
}
