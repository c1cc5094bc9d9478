package dev.turnout.routing.internal.strategy.composite;

import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.says;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.solves;
import static dev.turnout.routing.internal.strategy.Script.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.internal.strategy.Script;
import dev.turnout.routing.internal.turn.TestRoute;
import org.junit.jupiter.api.Test;

class CompositeTest {
    private static final Script FIRST = task();
    private static final Script WROTE = FIRST.tool("write", "{}", "ok");
    private static final Script FAILED = WROTE.shell("./a", "out of memory");

    private static TestRoute composite(String trigger, String more) {
        return route("'type': 'composite', 'stage': {'capable_target': 'strong', 'efficient_target': 'weak'},"
                + "'classifier': {'target': 'judge', 'base_threshold': 0.5, 'classify_trigger': '" + trigger + "'}"
                + more);
    }

    @Test
    void theVerdictIsTheDefaultTierUntilTheNextUsableOne() {
        TestRoute route = composite("user_turn", "").on("judge", says(solves(0.1), "nonsense", solves(0.9)));

        assertThat(served(
                        route,
                        FIRST,
                        WROTE,
                        WROTE.user("More."),
                        WROTE.user("More.").user("Again."),
                        FAILED))
                .containsExactly("strong", "strong", "strong", "weak", "strong");
        assertThat(route.sentTo("judge")).hasSize(3);
    }

    @Test
    void aNewSessionIsAskedAboutUntilThereIsAVerdict() {
        TestRoute route = composite("new_session", "").on("judge", says("nonsense", solves(0.1), solves(0.9)));

        assertThat(served(route, FIRST, WROTE, WROTE.user("More."))).containsExactly("weak", "strong", "strong");
    }

    @Test
    void theCapableProfileHandsOverAtTheFirstChangeAndStartsAfreshWithTheUser() {
        TestRoute route =
                composite("user_turn", ", 'capable': {}").on("judge", says(solves(0.1), solves(0.1), solves(0.9)));

        assertThat(served(route, FIRST, WROTE, FAILED, FAILED.user("Next."), FAILED.user("Other.")))
                .containsExactly("strong", "weak", "weak", "strong", "weak");
    }

    @Test
    void aProfileOverridesTheStageKeys() {
        TestRoute route = composite("user_turn", ", 'efficient': {'efficient_target': 'spare'}")
                .on("judge", says(solves(0.9)));

        assertThat(served(route, FIRST)).containsExactly("spare");
    }

    @Test
    void aCustomJudgeNamesTheTier() {
        TestRoute route = route("""
                        'type': 'composite', 'stage': {'capable_target': 'strong', 'efficient_target': 'weak'},
                        'classifier': {'target': 'judge', 'mode': 'custom', 'classify_trigger': 'new_session', 'prompt': 'p',
                          'response_schema': '{}', 'policy': {'type': 'target_selector', 'selector': '/tier'}}""").on("judge", says("{\"tier\": \"capable\"}"));

        assertThat(served(route, FIRST)).containsExactly("strong");
    }

    @Test
    void needsATriggerThatRetains() {
        assertThatThrownBy(() -> composite("every_request", "")).hasMessageContaining("user_turn");
    }
}
