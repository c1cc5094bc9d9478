package dev.turnout.routing.internal.strategy.stage;

import static dev.turnout.routing.internal.strategy.Script.fails;
import static dev.turnout.routing.internal.strategy.Script.reasons;
import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.says;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.solves;
import static dev.turnout.routing.internal.strategy.Script.sources;
import static dev.turnout.routing.internal.strategy.Script.task;
import static dev.turnout.routing.internal.strategy.Script.turn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.internal.strategy.Script;
import dev.turnout.routing.internal.turn.TestRoute;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StageTest {
    private static final String TARGETS = "'capable_target': 'strong', 'efficient_target': 'weak'";
    private static final Script CALM = task();
    private static final Script CRITICAL = task().shell("./a", "out of memory");
    private static final Script ONE_ERROR = task().shell("./a", "ValueError: x");
    private static final Script WRITING = task().tool("write", "{}", "ok");

    private static TestRoute stage(double threshold, String more) {
        return route("'type': 'stage_router', 'picker': 'efficient_first', 'confidence_threshold': " + threshold + ", "
                + TARGETS + more);
    }

    private static List<String> rules(TestRoute route, Script... turns) {
        return Stream.of(turns)
                .map(turn -> sources(route.run(turn.conversation())).getLast())
                .toList();
    }

    @Test
    void oneSignalIsNotEnoughForAutoAndTwoAre() {
        TestRoute route = route("'type': 'auto', " + TARGETS);
        Decision one = route.run(ONE_ERROR.conversation()).receipt().decisions().getLast();
        Decision two = route.run(ONE_ERROR
                        .shell("ls", "a")
                        .shell("ls", "b")
                        .user("Well?")
                        .conversation())
                .receipt()
                .decisions()
                .getLast();

        assertThat(List.of(one.selectedModel(), two.selectedModel())).containsExactly("weak", "strong");
        assertThat(one.scores().get("score")).isCloseTo(0.462, within(0.001));
        assertThat(two.scores().get("score")).isCloseTo(0.762, within(0.001));
        assertThat(two.reasoning()).isEqualTo("value error, reading without changing anything");
    }

    @Test
    void troubleHoldsTheCapableTierUntilTheHoldEndsOrTestsPass() {
        assertThat(rules(stage(0.5, ""), CRITICAL, CALM, CALM, CALM))
                .containsExactly("override", "capable_hold", "capable_hold", "fall_open");
        assertThat(rules(stage(0.5, ""), CRITICAL, task().shell("./test", "5 passed"), CALM))
                .containsExactly("override", "fall_open", "fall_open");
        assertThat(served(stage(0.5, ", 'capable_hold_turns': 0"), CRITICAL, CALM))
                .containsExactly("strong", "weak");
    }

    @Test
    void aChangeOfTierArmsAnEfficientHold() {
        TestRoute route = stage(0.5, ", 'capable_hold_turns': 0, 'efficient_hold_turns': 1");

        assertThat(rules(route, CALM, CRITICAL, CALM, CRITICAL, CRITICAL))
                .containsExactly("fall_open", "override", "fall_open", "efficient_hold", "override");
    }

    @Test
    void aPermanentHoldNeverEnds() {
        assertThat(served(stage(0.4, ", 'capable_hold_turns': -1"), CRITICAL, WRITING, WRITING, WRITING, WRITING))
                .containsOnly("strong");
    }

    @Test
    void compactionOverridesUnlessSwitchedOff() {
        Script compacted = task("This session is being continued from a previous conversation.");

        assertThat(served(stage(0.5, ""), compacted)).containsExactly("strong");
        assertThat(served(stage(0.5, ", 'compaction_override': false"), compacted))
                .containsExactly("weak");
    }

    @Test
    void aLongConversationGoesToTheCapableTarget() {
        assertThat(served(
                        stage(0.5, ", 'capable_above_tokens': 1000"), task("x".repeat(3_000)), task("x".repeat(5_000))))
                .containsExactly("weak", "strong");
    }

    @Test
    void notesFollowSignalsAndPromptsFollowTheTier() {
        TestRoute route = stage(0.4, """
                , 'capable_hold_turns': 1, 'capable_system_prompt': 'Think.',
                'handoff_notes': {'escalation_note': 'Up.', 'deescalation_note': 'Down.'}""");
        served(route, ONE_ERROR, CALM, WRITING, CALM);
        Edit think = new Edit.PrependInstructions("Think.");

        assertThat(route.sent)
                .extracting(sent -> sent.request().edits())
                .containsExactly(
                        List.of(think, new Edit.AppendNote("Up.")),
                        List.of(think),
                        List.of(new Edit.AppendNote("Down.")),
                        List.of());
    }

    @Test
    void theEscalationNoteCanBeRepeatedThroughAHold() {
        TestRoute route =
                stage(0.5, ", 'handoff_notes': {'escalation_note': 'Up.', 'only_on_wrong_signal_escalation': false}");
        served(route, CRITICAL, CALM);

        assertThat(route.sentTo("strong").getLast().edits()).containsExactly(new Edit.AppendNote("Up."));
    }

    @Test
    void aJudgeSettlesOnlyOpenTurnsAndIsNotRemembered() {
        TestRoute route = stage(0.4, ", 'classifier': {'target': 'judge', 'base_threshold': 0.5}")
                .on("judge", says(solves(0.1), "nonsense"));

        assertThat(served(route, CALM, WRITING, CALM)).containsExactly("strong", "weak", "weak");
        assertThat(route.sentTo("judge")).hasSize(2);
        assertThat(sources(route.run(CALM.conversation()))).containsExactly("judge_failed:parse_error", "fall_open");
        assertThat(route.on("judge", fails(Kind.LIMIT, 402))
                        .run(CALM.conversation())
                        .failure()
                        .status())
                .isEqualTo(402);
    }

    @Test
    void declaredToolsCount() {
        TestRoute route = stage(0.4, ", 'tool_semantics': {'mutate': ['Book_Flight', 'grep']}");

        assertThat(rules(route, task().tool("book_flight", "{}", "ok"), task().tool("grep", "{}", "ok")))
                .containsOnly("dimensions");
    }

    @ParameterizedTest
    @CsvSource({
        "1, 100000, 100, 60, strong",
        "2, 100000, 100, 60, weak",
        "1, 100000, 2000, 60, weak",
        "1, 100000, 100, 301, weak",
        "1, 0, 100, 60, weak"
    })
    void aStepDownMustPayForTheLostCache(int turns, long cached, long output, int idleSeconds, String served) {
        Usage usage = new Usage(100_000 - cached, cached, 0, 0, output, 0);
        TestRoute route = stage(0.5, ", 'capable_hold_turns': 0, 'step_down_payback_turns': " + turns)
                .on("strong", request -> new Reply(Message.of(Role.ASSISTANT, "ok"), StopReason.END_TURN, usage));
        route.run(CRITICAL.conversation());
        route.advance(Duration.ofSeconds(idleSeconds));
        TestRoute.Result next = route.run(CALM.conversation());

        assertThat(next.receipt().label()).isEqualTo(served);
        assertThat(reasons(next).contains("weak would cost $0.1255 against $0.105"))
                .isEqualTo(served.equals("strong"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'efficient_first_threshold': 0.5 | another spelling
            'capable_first_threshold': 0.5 | unknown key
            'capable_hold_turns': -2 | capable_hold_turns
            'tool_semantics': {'observe': ['Bash']} | built-in
            'tool_semantics': {'observe': ['a'], 'plan': ['A']} | twice
            'tool_semantics': {'new': [' ']} | new
            'handoff_notes': {} | escalation_note
            """)
    void refusesBadSettings(String keys, String named) {
        assertThatThrownBy(() -> stage(0.5, ", " + keys))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(named);
    }
}
