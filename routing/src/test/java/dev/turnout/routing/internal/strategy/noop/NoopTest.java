package dev.turnout.routing.internal.strategy.noop;

import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.turn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.internal.turn.TestRoute;
import org.junit.jupiter.api.Test;

class NoopTest {
    @Test
    void answersWithoutACall() {
        TestRoute.Result result = route("'type': 'noop'").run(turn(1));

        assertThat(result.reply().text()).isEqualTo("OK");
        assertThat(result.receipt().model()).isEqualTo("auto");
        assertThat(result.receipt().calls()).isEmpty();
    }
}
