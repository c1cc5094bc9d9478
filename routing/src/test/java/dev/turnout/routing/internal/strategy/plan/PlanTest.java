package dev.turnout.routing.internal.strategy.plan;

import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.internal.strategy.Script;
import dev.turnout.routing.internal.turn.TestRoute;
import dev.turnout.wire.Edit;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void theFirstChangeHandsOverForGoodAndItsRetryIsToldTheSame() {
        TestRoute route = route("""
                'type': 'plan_execute', 'capable_target': 'strong', 'efficient_target': 'weak',
                'planning_prompt': 'Plan.', 'handoff_prompt': 'Go.', 'planner_reasoning_as_text': true""");
        Script looked = task().shell("ls > /dev/null", "a");
        Script wrote = looked.tool("Edit", "{}", "ok");
        List<Edit> handoff = List.of(new Edit.ReasoningAsText(), new Edit.AppendNote("Go."));

        assertThat(served(route, looked, wrote, wrote, task("A summary.")))
                .containsExactly("strong", "weak", "weak", "weak");
        assertThat(route.sent)
                .extracting(sent -> sent.request().edits())
                .containsExactly(List.of(new Edit.PrependInstructions("Plan.")), handoff, handoff, List.of());
    }
}
