package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.agent.Clip;
import dev.turnout.delegation.internal.host.Host;
import dev.turnout.delegation.internal.tools.Exit;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.engine.internal.AnsweredTurn;
import dev.turnout.engine.internal.allowance.FirstRefusal;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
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
    public Verdict work(Message message) {
        Host host = child.tree.host();
        FirstRefusal refusal = new FirstRefusal();
        AtomicReference<@Nullable Receipt> last = new AtomicReference<>();
        told.add(message.parts(Part.Text.class).stream().map(Part.Text::text).collect(Collectors.joining("\n\n")));
        Optional<Exit> exit;
        try (ExternalAgent.Session session =
                agent.start(host, child.route().offering(), () -> refusal.watch(child.spending()))) {
            session.engine().recordTo(this::hear);
            session.engine().observe(turn -> {
                child.tally.add(turn.receipt());
                last.set(turn.receipt());
            });
            Map<String, String> variables = new HashMap<>(session.variables());
            variables.put(PROMPT, String.join("\n\n", told));
            ToolPolicy policy = host.policy(child.route().profile()).with(variables, session.readable());
            child.doing(Pulse.Phase.WAITING, "working");
            String command = "printf %s \"$" + PROMPT + "\" | " + session.command();
            exit = child.halt.interrupting(() -> host.workshop().run(policy, access, command, LONGEST_SECONDS));
        }
        exit.ifPresent(ended -> child.log("output", ended.printed()));
        if (exit.isEmpty()) {
            return Verdict.of(new Agent.Ending.Stopped(lastText));
        }
        if (refusal.get().isPresent()) {
            return Verdict.of(new Agent.Ending.Failed(lastText, refusal.get().get()));
        }
        if (exit.get().code().isEmpty() && last.get() != null) {
            return Verdict.of(new Agent.Ending.OutOfIterations(lastText));
        }
        Receipt turn = last.get();
        if (turn == null || (exit.get().code().orElse(1) != 0 && turn.outcome() != Receipt.Result.ANSWERED)) {
            return new Verdict(
                    Verdict.Row.FAILED,
                    null,
                    "agent_failed",
                    "The agent ended without an answer from its model. It printed: "
                            + Clip.middle(exit.get().printed().strip(), 2000));
        }
        return Verdict.of(new Agent.Ending.Answered(lastText, false));
    }

    @Override
    public void close() {}

    /** A turn without tools asks for a title or the like. */
    private void hear(AnsweredTurn turn) {
        String text = turn.reply().parts(Part.Text.class).stream()
                .map(Part.Text::text)
                .collect(Collectors.joining());
        if (!text.isBlank() && !turn.asked().tools().isEmpty()) {
            lastText = text;
            child.said(text);
        }
    }
}
