package dev.turnout.routing.internal.strategy.capability;

import static dev.turnout.routing.internal.strategy.Script.fails;
import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.says;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.solves;
import static dev.turnout.routing.internal.strategy.Script.sources;
import static dev.turnout.routing.internal.strategy.Script.task;
import static dev.turnout.routing.internal.strategy.Script.turn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Question;
import dev.turnout.routing.internal.strategy.Script;
import dev.turnout.routing.internal.turn.TestRoute;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapabilityTest {
    private static final String KEYS = "'type': 'llm_classifier', 'weak_target': 'weak', 'strong_target': 'strong', ";
    private static final Script FIRST = task();
    private static final Script TOOL = FIRST.shell("ls", "a");
    private static final Script SECOND = TOOL.user("Now the docs.");

    private static TestRoute capability(String more) {
        return route(KEYS + "'classifier_target': 'judge', 'base_threshold': 0.5" + more);
    }

    @ParameterizedTest
    @CsvSource({
        "SUP-3, supported, 0.5, weak, llm-classifier",
        "SUP-3, supported, 0.49, strong, llm-classifier",
        "UNC-1, uncertain, 0.6, weak, llm-classifier",
        "none, unmatched, 0.59, strong, llm-classifier",
        "LIM-2, unsupported, 0.7, weak, llm-classifier",
        "LIM-2, unsupported, 0.69, strong, llm-classifier",
        "LIM-2, supported, 0.9, strong, judge_failed:parse_error",
        "SUP-9, supported, 0.9, strong, judge_failed:parse_error",
        "SUP-1, supported, 1.1, strong, judge_failed:parse_error",
        "SUP-1, supported, 1e999, strong, judge_failed:parse_error"
    })
    void theThresholdRisesWithTheBoundary(String rule, String boundary, String chance, String served, String source) {
        String verdict =
                solves(0).replace("SUP-1", rule).replace("supported", boundary).replace("0.0", chance);
        TestRoute.Result result =
                capability(", 'threshold_step': 0.1").on("judge", says(verdict)).run(turn(1));

        assertThat(result.receipt().label()).isEqualTo(served);
        assertThat(sources(result)).containsExactly(source);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'classify_trigger': 'every_request' | weak strong strong
            'classify_trigger': 'user_turn' | weak weak strong
            'classify_trigger': 'new_session' | weak weak weak
            'session_affinity': true, 'message_hash_fallback': true | weak weak weak
            """)
    void theTriggerSaysWhenToAskAgain(String trigger, String served) {
        TestRoute route = capability(", " + trigger).on("judge", says(solves(0.9), solves(0.1)));

        assertThat(String.join(" ", served(route, FIRST, TOOL, SECOND))).isEqualTo(served);
    }

    @Test
    void aSessionKeepsADefaultAfterNonsenseButNotAfterAnOutage() {
        String trigger = ", 'classify_trigger': 'new_session'";
        TestRoute outage = capability(trigger).on("judge", fails(Kind.UNAVAILABLE, 503));

        assertThat(served(capability(trigger).on("judge", says("?", solves(0.9))), FIRST, TOOL))
                .containsOnly("strong");
        assertThat(served(outage, FIRST)).containsExactly("strong");
        assertThat(served(outage.on("judge", says(solves(0.9))), TOOL)).containsExactly("weak");
    }

    @ParameterizedTest
    @CsvSource({"false, UNAVAILABLE, 503", "true, LIMIT, 402"})
    void aFailedJudgeCanFailTheTurn(boolean failOpen, Kind kind, int status) {
        TestRoute route = capability(", 'fail_open': " + failOpen).on("judge", fails(kind, status));

        assertThat(route.run(turn(1)).failure().status()).isEqualTo(status);
        assertThat(route.sent).hasSize(1);
    }

    @Test
    void aTitleCallNeitherAsksNorPins() {
        TestRoute route = capability(", 'classify_trigger': 'new_session'").on("judge", says(solves(0.1)));
        Map<String, String> openCode = Map.of("x-session-id", "s", "x-opencode-session-id", "s");

        assertThat(route.run(Conversation.of(Message.of(Role.USER, "Title?")), openCode)
                        .receipt()
                        .label())
                .isEqualTo("weak");
        assertThat(route.run(turn(1), openCode).receipt().label()).isEqualTo("strong");
    }

    @Test
    void theJudgeSeesTheFirstAndLatestUserMessagesOrAWindow() {
        Script script = SECOND.user("And tests.").shell("pwd", "/src");
        TestRoute plain = capability("");
        TestRoute windowed = capability(", 'recent_turn_window': 1, 'response_format_type': 'json_object'");
        served(plain, script);
        served(windowed, script);
        Request request = windowed.sentTo("judge").getFirst();
        List<String> texts =
                request.conversation().messages().stream().map(Message::text).toList();

        assertThat(plain.sentTo("judge").getFirst().conversation().messages().stream()
                        .skip(1)
                        .map(Message::text))
                .containsExactly("Fix the build.", "And tests.");
        assertThat(texts.subList(1, 4))
                .containsExactly("Fix the build.", "[calls bash] {\"command\":\"pwd\"}", "[tool result] /src");
        assertThat(texts.getFirst()).contains("\"additionalProperties\"");
        assertThat(request.edits()).containsExactly(new Edit.MaxOutputTokens(4096), new Edit.JsonObjectOutput());
    }

    @ParameterizedTest
    @CsvSource({"capable, 0.61, strong", "capable, 0.6, weak", "unheard, 0.1, strong"})
    void aDecisionModelIsHeldToItsCutoff(String option, double probability, String served) {
        TestRoute route = route(KEYS + "'classifier_target': 'decider', 'decision': {}")
                .onQuestion(question -> new Question.Answer("efficient", Map.of(option, probability)));

        assertThat(served(route, FIRST)).containsExactly(served);
    }

    @Test
    void aDecisionModelGetsTheUsersOwnQuestion() {
        List<Question> asked = new ArrayList<>();
        TestRoute route = route(KEYS + """
                        'classifier_target': 'decider', 'decision': {'instructions': 'Risky?', 'apply_cutoff_to': 'yes',
                          'choices': [{'id': 'yes', 'description': 'Y'}, {'id': 'no', 'description': 'N'}]}""").onQuestion(question -> {
            asked.add(question);
            return new Question.Answer("no", Map.of("yes", 0.2));
        });

        assertThat(served(route, FIRST)).containsExactly("weak");
        assertThat(asked)
                .containsExactly(new Question(
                        "[user] Fix the build.",
                        "Risky?",
                        List.of(new Question.Choice("yes", "Y"), new Question.Choice("no", "N"))));
    }

    @Test
    void aWarmCacheCanOutweighTheJudge() {
        TestRoute route = capability(", 'step_down_payback_turns': 1")
                .on("judge", says(solves(0.1), solves(0.9)))
                .on("strong", Script.cached());
        served(route, FIRST);

        assertThat(sources(route.run(TOOL.conversation()))).containsExactly("llm-classifier", "cache_kept");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'threshold_step': 0.3 | exceeds 1
            'message_hash_fallback': true | classify_trigger
            'session_affinity': true, 'classify_trigger': 'user_turn' | older spelling
            'mode': 'capability', 'escalation': {} | escalation
            'default_target': 'weak' | default_target
            """)
    void refusesBadSettings(String keys, String named) {
        assertThatThrownBy(() -> capability(", " + keys))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(named);
    }
}
