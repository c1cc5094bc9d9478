package dev.turnout.routing.internal.strategy.plan;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.routing.internal.signals.ToolSemantics;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.request.BuiltInTools;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps to the capable model until the history holds a change, and to the efficient one from then on. */
record PlanRouter(Target capable, Target efficient, Edit planning, List<Edit> handoff, ToolSemantics tools)
        implements Router {
    private static final State.Key<Handoff> KEY = new State.Key<>("plan", 1, Handoff.class, new Handoff(null));

    /** The history at which the work changed hands, so that a retry of that request is told the same. */
    record Handoff(@Nullable String fingerprint) {}

    static Router read(Settings route) {
        List<Edit> handoff = new ArrayList<>();
        if (route.get("planner_reasoning_as_text").flagOr(false)) {
            handoff.add(new Edit.ReasoningAsText());
        }
        route.get("handoff_prompt").optional().ifPresent(prompt -> handoff.add(new Edit.AppendNote(prompt.text())));
        return new PlanRouter(
                route.get("capable_target").target(),
                route.get("efficient_target").target(),
                new Edit.PrependInstructions(
                        Prompts.orDefault(route.get("planning_prompt"), PlanRouter.class, "planning.md")),
                handoff,
                ToolSemantics.read(route.get("tool_semantics")));
    }

    @Override
    public Outcome route(Turn turn) {
        State<Handoff> state = turn.state(KEY);
        String handedOver = state.get().fingerprint();
        if (handedOver != null && !handedOver.equals(turn.fingerprint())) {
            return send(efficient, List.of(), "carrying out the plan", "execute");
        }
        if (turn.maintenance()) {
            return send(efficient, List.of(), "a maintenance call needs no plan", "skipped");
        }
        if (!changedAnything(turn.conversation())) {
            return send(capable, List.of(planning), "planning: nothing has been changed yet", "plan");
        }
        state.update(earlier -> new Handoff(turn.fingerprint()));
        return send(efficient, handoff, "the first change is made, so planning is over", "handoff");
    }

    private boolean changedAnything(Conversation conversation) {
        return conversation.messages().reversed().stream()
                .flatMap(message -> BuiltInTools.asCalls(message).parts(Part.ToolCall.class).stream())
                .anyMatch(tools::mutates);
    }

    private static Outcome send(Target target, List<Edit> edits, String reason, String source) {
        return new Outcome.Send(
                List.of(target), edits, Decision.of(target, reason).from(source));
    }
}
