package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.tools.CommandResult;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.engine.internal.TurnTranscript;
import dev.turnout.engine.internal.allowance.LatchingLimit;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Another program at work on a child's task, in the sandbox. Its home ends with each run, so a second run is given the
 * assignment again, beside the files as it left them.
 */
final class ExternalWorker implements Worker {
    private static final int LONGEST_SECONDS = 3600;
    private static final String PROMPT = "TURNOUT_PROMPT";

    private final Child child;
    private final ExternalAgent agent;
    private final ToolAccess access;
    private final List<String> told = new ArrayList<>();
    private volatile String lastText = "";

    ExternalWorker(Child child, ExternalAgent agent, ToolAccess access, String rules) {
        this.child = child;
        this.agent = agent;
        this.access = access;
        told.add(rules);
    }

    @Override
    public ChildOutcome work(Message message) {
        AgentRuntime host = child.tree.host();
        LatchingLimit refusal = new LatchingLimit();
        AtomicReference<@Nullable Receipt> last = new AtomicReference<>();
        told.add(message.parts(Part.Text.class).stream().map(Part.Text::text).collect(Collectors.joining("\n\n")));
        Optional<CommandResult> exit;
        try (ExternalAgent.Session session =
                agent.start(host, child.route().routeConfig(), () -> refusal.watch(child.spending()))) {
            session.engine().recordTo(this::hear);
            session.engine().observe(turn -> {
                child.receiptBuilder.add(turn.receipt());
                last.set(turn.receipt());
            });
            Map<String, String> variables = new HashMap<>(session.variables());
            variables.put(PROMPT, String.join("\n\n", told));
            ToolPolicy policy = host.policy(child.route().profile()).with(variables, session.readable());
            child.status.doing(Watchdog.Phase.WAITING, "working");
            String command = "printf %s \"$" + PROMPT + "\" | " + session.command();
            exit = child.cancellation.interrupting(
                    () -> host.toolboxes().run(policy, access, command, LONGEST_SECONDS));
        }
        exit.ifPresent(ended -> child.status.log("output", ended.printed()));
        if (exit.isEmpty()) {
            return ChildOutcome.of(new Agent.Ending.Stopped(lastText));
        }
        if (refusal.get().isPresent()) {
            return ChildOutcome.of(
                    new Agent.Ending.Failed(lastText, refusal.get().get()));
        }
        if (exit.get().code().isEmpty() && last.get() != null) {
            return ChildOutcome.of(new Agent.Ending.OutOfIterations(lastText));
        }
        Receipt turn = last.get();
        if (turn == null || (exit.get().code().orElse(1) != 0 && turn.outcome() != Receipt.Result.ANSWERED)) {
            return new ChildOutcome(
                    ChildOutcome.Row.FAILED,
                    null,
                    "agent_failed",
                    "The agent ended without an answer from its model. It printed: "
                            + Texts.middle(exit.get().printed().strip(), 2000));
        }
        return ChildOutcome.of(new Agent.Ending.Answered(lastText, false));
    }

    @Override
    public void close() {}

    /** A turn without tools asks for a title or the like. */
    private void hear(TurnTranscript turn) {
        String text = turn.reply().parts(Part.Text.class).stream()
                .map(Part.Text::text)
                .collect(Collectors.joining());
        if (!text.isBlank() && !turn.asked().tools().isEmpty()) {
            lastText = text;
            child.status.said(text);
        }
    }
}
