package dev.turnout.routing.internal.strategy.advisor;

import static dev.turnout.routing.internal.strategy.Script.fails;
import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.says;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.sources;
import static dev.turnout.routing.internal.strategy.Script.task;
import static dev.turnout.routing.internal.strategy.Script.turn;
import static dev.turnout.routing.internal.strategy.Script.working;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.TestRoute;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvisorTest {
    private static TestRoute advisor(String more) {
        return route("'type': 'advisor', 'executor_target': 'weak', 'advisor_target': 'judge'" + more);
    }

    private static List<List<String>> reviews(TestRoute route, int turns) {
        return IntStream.rangeClosed(1, turns)
                .mapToObj(number -> sources(route.run(turn(number))))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            APPROVE | approve:no_tool_call
            **Final verdict:** _approve_. | approve:no_tool_call
            > # Redo | redo:no_tool_call
            I APPROVE | unparseable:no_tool_call
            Redone already | unparseable:no_tool_call
            """)
    void readsTheVerdict(String answer, String source) {
        assertThat(sources(advisor("").on("judge", says(answer)).run(turn(1)))).containsExactly(source);
    }

    @Test
    void aRedoDiscardsTheTurnAndTellsTheExecutorWhy() {
        TestRoute route = advisor(", 'redo_feedback_prefix': 'Fix: '")
                .on("weak", says("All done.", "Really done."))
                .on("judge", says("**REDO**: run the tests"));
        TestRoute.Result result = route.run(turn(1));

        assertThat(result.reply().text()).isEqualTo("Really done.");
        assertThat(result.complete().calls())
                .extracting(Receipt.Attempt::purpose)
                .containsExactly(Receipt.Purpose.DISCARDED, Receipt.Purpose.JUDGE, Receipt.Purpose.ANSWER);
        assertThat(route.sentTo("weak").getLast().edits())
                .containsExactly(new Edit.AppendMessages(
                        List.of(Message.of(Role.ASSISTANT, "All done."), Message.of(Role.USER, "Fix: run the tests"))));
    }

    @Test
    void aFailedConsultIsRefundedAndThreeEndTheReviews() {
        TestRoute mended = advisor("").on("judge", says("?", "APPROVE"));
        TestRoute broken = advisor("").on("judge", fails(Kind.UNAVAILABLE, 503));
        served(broken, 5);

        assertThat(reviews(mended, 3))
                .containsExactly(List.of("unparseable:no_tool_call"), List.of("approve:no_tool_call"), List.of());
        assertThat(broken.sentTo("judge")).hasSize(3);
    }

    @Test
    void failingClosedStillServesWhenAnAllowanceStopsTheAdvisor() {
        TestRoute route = advisor(", 'fail_open': false");

        assertThat(route.on("judge", fails(Kind.UNAVAILABLE, 503))
                        .run(turn(1))
                        .failure()
                        .status())
                .isEqualTo(503);
        assertThat(route.on("judge", fails(Kind.LIMIT, 402))
                        .run(turn(1))
                        .reply()
                        .text())
                .isEqualTo("weak");
    }

    @Test
    void eachTriggerFiresOnlyOnItsCondition() {
        TestRoute results = advisor(", 'gate_min_tool_results': 1").on("judge", says("APPROVE"));
        TestRoute stall = advisor(", 'gate_stall_turns': 1, 'max_reviews': 5")
                .on("weak", working())
                .on("judge", says("APPROVE"));
        TestRoute pattern = advisor(", 'gate_trigger': 'pattern', 'gate_trigger_pattern': '(?i)(a+)+ done'")
                .on("weak", says("a".repeat(50_000), "A DONE"))
                .on("judge", says("APPROVE"));

        assertThat(reviews(results, 2)).containsExactly(List.of(), List.of("approve:no_tool_call"));
        assertThat(reviews(stall, 3)).containsExactly(List.of(), List.of("approve:stall"), List.of());
        assertThat(reviews(pattern, 2)).containsExactly(List.of(), List.of("approve:pattern"));
    }

    @Test
    void aLongTranscriptKeepsItsStartAndMoreOfItsEnd() {
        TestRoute route = advisor(", 'transcript_max_chars': 400");
        served(route, task("§".repeat(1_000)).user("¶".repeat(1_000)));
        String shown = route.sentTo("judge")
                .getFirst()
                .conversation()
                .messages()
                .getLast()
                .text();

        assertThat(shown).hasSizeLessThan(500).containsPattern("§{70,100} \\[…] ¶{280,300}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'gate_trigger': 'pattern' | gate_trigger_pattern
            'gate_trigger_pattern': 'done' | needs gate_trigger
            'gate_trigger': 'pattern', 'gate_trigger_pattern': '(' | RE2
            'max_reviews': 0 | max_reviews
            """)
    void refusesBadSettings(String keys, String named) {
        assertThatThrownBy(() -> advisor(", " + keys))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(named);
    }
}
