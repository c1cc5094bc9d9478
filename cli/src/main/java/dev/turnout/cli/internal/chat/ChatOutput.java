package dev.turnout.cli.internal.chat;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.Texts;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows what the assistant says and does, which model did it, and how its children end. */
final class ChatOutput implements Agent.Listener {
    private static final int MOST_REMEMBERED = 50;
    private static final int LONGEST = 160;

    private final Screen screen;
    private final Set<String> mentioned = new HashSet<>();
    private final Deque<Subagent> ended = new ArrayDeque<>();
    private final List<Receipt> turns = new ArrayList<>();
    private @Nullable Receipt lastAnswer;
    private volatile String activity = "";

    ChatOutput(Screen screen) {
        this.screen = screen;
    }

    /** What the assistant is doing, while it answers. */
    String activity() {
        return activity;
    }

    /** The latest children that have ended, oldest first. */
    synchronized List<Subagent> ended() {
        return List.copyOf(ended);
    }

    void begin(ChildRoute route) {
        turns.clear();
        route.notes().forEach(this::once);
    }

    @Override
    public void asking() {
        activity = "thinking";
    }

    @Override
    public void replied(Reply reply) {
        if (!screen.live() && !reply.text().isBlank()) {
            screen.answer(reply.text().stripTrailing());
            screen.endAnswer();
        }
    }

    @Override
    public void calling(Part.ToolCall call) {
        activity = call.name();
        screen.note("  " + Texts.line(call.name() + " " + call.arguments(), LONGEST));
    }

    @Override
    public void returned(Part.ToolCall call, Part.ToolResult result) {
        if (result.error()) {
            screen.note("  " + Texts.line(result.text(), 4 * LONGEST));
        }
    }

    @Override
    public void compressed(int messagesBefore, int messagesAfter) {
        screen.note("The history was too long, and was summarised from " + messagesBefore + " messages to "
                + messagesAfter + ".");
    }

    /** A fallback, a router's change of model and a dropped field are each said when they happen. */
    void turned(Receipt turn) {
        if (screen.live()) {
            screen.endAnswer();
        }
        turns.add(turn);
        turn.changes().forEach(this::once);
        if (turn.model() == null) {
            return;
        }
        boolean moved = lastAnswer != null
                && lastAnswer.routeId().equals(turn.routeId())
                && !turn.model().equals(lastAnswer.model());
        if (turn.fallbackActivated() && (moved || turns.size() == 1)) {
            screen.note("FALLBACK: " + turn.model() + " answered, after "
                    + turn.calls().stream()
                            .filter(call -> call.purpose() == Receipt.Purpose.FAILED)
                            .map(call -> call.model() + " failed ("
                                    + Objects.requireNonNullElse(call.error(), "no answer") + ")")
                            .distinct()
                            .collect(Collectors.collectingAndThen(
                                    Collectors.joining(", "),
                                    failures -> failures.isEmpty() ? "its first choice was passed over" : failures))
                    + ".");
        } else if (moved) {
            screen.note("Now on " + turn.model() + ": "
                    + turn.decisions().stream().map(Decision::reasoning).collect(Collectors.joining("; ")));
        }
        lastAnswer = turn;
    }

    void end(Agent.Ending ending) {
        switch (ending) {
            case Agent.Ending.Answered answered
            when answered.cut() -> screen.note("The answer was cut off at the model's output limit.");
            case Agent.Ending.OutOfIterations unused ->
                screen.note("The agent used all of agent.max_turns. Tell it to go on if it is not done.");
            case Agent.Ending.Failed failed ->
                screen.note("Failed: " + failed.failure().getMessage());
            default -> {}
        }
        if (!turns.isEmpty()) {
            screen.note(receipt());
        }
    }

    /** On the child's thread. */
    void child(SubagentEvent event) {
        if (event.kind() != SubagentEvent.Kind.COMPLETE) {
            return;
        }
        Subagent child = event.subagent();
        synchronized (this) {
            if (ended.size() == MOST_REMEMBERED) {
                ended.removeFirst();
            }
            ended.add(child);
        }
        screen.note("  %s %s%s, %s%s"
                .formatted(
                        child.id(),
                        child.status(),
                        child.model() == null ? "" : " on " + child.model(),
                        TerminalText.dollars(child.costUsd()),
                        child.activity().isEmpty() ? "" : ": " + child.activity()));
    }

    private String receipt() {
        String models = turns.stream()
                .map(Receipt::model)
                .filter(Objects::nonNull)
                .distinct()
                .collect(Collectors.joining(", "));
        BigDecimal cost = turns.stream().anyMatch(turn -> turn.complete() && turn.costUsd() == null)
                ? null
                : turns.stream().map(Receipt::knownCostUsd).reduce(BigDecimal.ZERO, BigDecimal::add);
        return "[%s, %d %s, %s%s, %s]"
                .formatted(
                        models.isEmpty() ? "no model" : models,
                        turns.size(),
                        turns.size() == 1 ? "turn" : "turns",
                        TerminalText.dollars(cost),
                        turns.stream().allMatch(Receipt::complete) ? "" : " before judging",
                        turns.getLast().id());
    }

    private void once(String change) {
        if (mentioned.size() < MOST_REMEMBERED && mentioned.add(change)) {
            screen.note("note: " + change);
        }
    }
}
