package dev.turnout.routing.internal.strategy.subagents;

import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.turn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.internal.turn.TestRoute;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubagentsTest {
    @ParameterizedTest
    @CsvSource({"collab_spawn, spare", "review, spare", "compact, weak"})
    void onlyDelegatedWorkUsesThePolicy(String kind, String served) {
        TestRoute route = route("""
                'type': 'auto', 'capable_target': 'strong', 'efficient_target': 'weak',
                'subagents': {'type': 'passthrough', 'target': 'spare'}""");

        assertThat(route.run(turn(1), Map.of("session-id", "s", "x-openai-subagent", kind))
                        .receipt()
                        .label())
                .isEqualTo(served);
    }
}
