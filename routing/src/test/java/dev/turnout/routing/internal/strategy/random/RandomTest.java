package dev.turnout.routing.internal.strategy.random;

import static dev.turnout.routing.internal.strategy.Script.fails;
import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.strategy.Script;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomTest {
    private static final String KEYS =
            "'type': 'random', 'targets': ['weak', 'spare', 'strong'], 'seed': 5, 'weights': ";

    @Test
    void aSeedRepeatsADrawThatFollowsTheWeights() {
        Script[] turns = Collections.nCopies(400, task()).toArray(Script[]::new);
        List<String> drawn = served(route(KEYS + "[3, 0, 1]"), turns);

        assertThat(drawn).isEqualTo(served(route(KEYS + "[3, 0, 1]"), turns)).doesNotContain("spare");
        assertThat(Collections.frequency(drawn, "weak")).isBetween(270, 330);
    }

    @Test
    void aTargetWithoutWeightNeverStandsIn() {
        assertThat(served(route(KEYS + "[3, 0, 1]").on("weak", fails(Kind.UNAVAILABLE, 503)), 10))
                .containsOnly("strong");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[1, 1]", "[0, 0, 0]", "[1, -1, 1]"})
    void refusesBadWeights(String weights) {
        assertThatThrownBy(() -> route(KEYS + weights))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("weights");
    }
}
