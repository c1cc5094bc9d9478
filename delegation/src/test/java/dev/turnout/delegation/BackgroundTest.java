package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.delegation.internal.tree.Mailbox;
import dev.turnout.delegation.internal.tree.TreeReader;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Calls that return a handle, and how their results arrive. */
class BackgroundTest extends Nursery {
    private final Gate slow = new Gate();

    @BeforeEach
    void partZeroIsSlow() {
        provider.otherwise(request -> request.userTexts().contains("Look at part 0")
                ? FakeReply.text("slow").stall(slow)
                : FakeReply.text("quick"));
    }

    private JsonNode dispatch(String arguments) {
        return call(arguments, DelegationSession.Delivery.BACKGROUND);
    }

    private JsonNode nextLetter() {
        await(() -> !root.mailbox().letters().isEmpty());
        Mailbox.Letter letter = root.mailbox().letters().getFirst();
        root.mailbox().confirm(letter);
        return Json.MAPPER.readTree(letter.json());
    }

    @Test
    void oneLetterForACallAndAnEarlyOneForAFailure() {
        provider.otherwise(request -> request.userTexts().contains("Look at part 0")
                ? FakeReply.text("slow").stall(slow)
                : FakeReply.error(400, "no"));
        JsonNode handle = dispatch(
                "{'tasks': [{'goal': 'Look at part 0'}, {'goal': 'Look at part 1'}, {'goal': 'Look at part 2', 'model': 'x'}]}");
        assertThat(fields(handle, "status", "mode", "count", "goals/1", "refused/0/task_index", "units"))
                .isEqualTo("dispatched background 2 Look at part 1 2 -");
        assertThat(fields(handle, "delegation_id", "subagent_ids/1", "live_transcripts/1"))
                .matches("deleg_[0-9a-f]{8} sa-1-[0-9a-f]{8} .*task-1.log");

        assertThat(fields(nextLetter(), "result/task_index", "result/status")).isEqualTo("1 failed");
        slow.open();
        assertThat(each(nextLetter(), "task_index", "status")).containsExactly("0 completed", "1 failed");
    }

    @Test
    void independentCompletionsComeByGroup() throws IOException {
        configure("delegation: {independent_completions: true}");
        JsonNode handle = dispatch(
                "{'tasks': [{'goal': 'Look at part 0', 'group': 'g'}, {'goal': 'Look at part 1'}, {'goal': 'Look at part 2', 'group': 'g'}]}");
        String id = fields(handle, "delegation_id");
        assertThat(handle.path("units").toString().replace(id, "ID"))
                .isEqualTo(
                        json(
                                "[{'delegation_id':'ID-1','group':'g','task_indexes':[0,2]},{'delegation_id':'ID-2','group':null,'task_indexes':[1]}]"));
        assertThat(each(nextLetter(), "task_index")).containsExactly("1");
        slow.open();
        assertThat(each(nextLetter(), "task_index")).containsExactly("0", "2");
    }

    @Test
    void aCallThatFindsThePoolFullWaits() throws IOException {
        configure("delegation: {max_concurrent_children: 1}");
        dispatch(tasks(1));
        assertThat(fields(dispatch("{'goal': 'Another'}"), "results/0/summary", "note"))
                .startsWith("quick")
                .contains("waited");
    }

    @Test
    void aResultOutlivesItsProcessUntilItIsConfirmed() {
        dispatch("{'goal': 'Another'}");
        await(() -> !root.mailbox().expecting());
        shutDown();
        root().mailbox().recover();
        assertThat(each(nextLetter(), "summary")).containsExactly("quick");
        shutDown();
        root().mailbox().recover();
        assertThat(root.mailbox().letters()).isEmpty();
    }

    @Test
    void theChildrenOfAProcessThatFellSilentAreUnknown() {
        String tree = fields(dispatch(tasks(1)), "delegation_id");
        InstantSource later = InstantSource.offset(clock, Duration.ofHours(1));
        try (AgentRuntime next = AgentRuntime.open(new AgentRuntime.Setup(
                        new Home(home, environment), null, null, project, false, later, warnings::add));
                DelegationSession heir = new DelegationSession(next, "test")) {
            heir.mailbox().recover();
            assertThat(each(
                            Json.MAPPER.readTree(
                                    heir.mailbox().letters().getFirst().json()),
                            "status",
                            "goal"))
                    .containsExactly("unknown Look at part 0");
            assertThat(new TreeReader(next.engine().ledger()).children(tree))
                    .extracting(Subagent::status)
                    .containsExactly("unknown");
        }
    }

    @Test
    void thePartialResultsAreThereWhenAStopReturns() {
        provider.always("main", FakeReply.text("never").stall(new Gate()));
        for (int round = 1; round <= 20; round++) {
            call(tasks(1), DelegationSession.Delivery.BACKGROUND);
            provider.awaitRequests(round);
            root.stop();
            assertThat(root.mailbox().letters()).hasSize(round);
        }
    }
}
