package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.delegation.internal.tree.Mailbox;
import dev.turnout.delegation.internal.tree.TreeReader;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a child starts with, and how it is watched, steered and stopped. */
class LifecycleTest extends Nursery {
    @Test
    void startsFreshWithTheProjectsInstructionsButNotTheLaunchersSoul() throws IOException {
        write(home.resolve("SOUL.md"), "You are a pirate.");
        write(project.resolve("AGENTS.md"), "\uFEFFUse tabs.\r\n");
        Files.write(project.resolve("shot.png"), new byte[] {(byte) 0x89, 'P', 'N', 'G'});
        provider.always("main", FakeReply.text("done"));
        run();
        call("{'goal': 'Describe it', 'context': 'It is blue.', 'images': ['shot.png']}");
        assertThat(provider.requests().getLast().body())
                .contains("AGENTS.md\\nUse tabs.", project.toString(), "It is blue.", "data:image/png;base64,")
                .doesNotContain("pirate", GOAL);
    }

    @Test
    void aSteerJoinsTheNextToolResultOrComesBackMissed() throws IOException {
        Gate lastTurn = new Gate();
        provider.enqueue("main", blockedShell(), FakeReply.text("done").stall(lastTurn));
        var entry = start();
        awaitShell();
        String id = soleChild();
        assertThat(fields(
                        call("{'action': 'list'}"),
                        "count",
                        "subagents/0/subagent_id",
                        "subagents/0/parent_id",
                        "subagents/0/goal",
                        "subagents/0/model",
                        "subagents/0/status",
                        "subagents/0/accepting_steer"))
                .isEqualTo("1 " + id + " null " + GOAL + " main running true");
        String steer = "{'action': 'steer', 'subagent_id': '" + id + "', 'message': '%s'}";
        assertThat(fields(call(steer.formatted("Only March.")), "status")).isEqualTo("queued");
        release();
        lastTurn.awaitArrival();
        call(steer.formatted("And April."));
        lastTurn.open();
        assertThat(fields(entry.join(), "missed_steer")).isEqualTo("And April.");
        assertThat(lastResult(provider.requests().getLast())).contains("released", "Only March.");
    }

    @Test
    void anOrchestratorWaitsForLeavesAndReachesOnlyItsOwn() throws IOException {
        configure("delegation: {max_spawn_depth: 2}\nterminal: {cwd: sub}");
        Files.createDirectory(project.resolve("sub"));
        Gate stranger = new Gate();
        provider.enqueue("main", FakeReply.text("late").stall(stranger));
        var other = start();
        stranger.awaitArrival();
        provider.enqueue(
                "main",
                Stream.of(
                                FakeReply.call(
                                        "delegate_task",
                                        json("{'action': 'stop', 'subagent_id': '" + soleChild() + "'}")),
                                FakeReply.call("delegate_task", json(tasks(1))),
                                shell("pwd"),
                                FakeReply.text("The leaf's answer."),
                                FakeReply.text("done"))
                        .map(reply -> reply.usage(1000, 0))
                        .toArray(FakeReply[]::new));
        JsonNode answer = call(tasks(1));
        stranger.open();

        List<ReceivedRequest> requests = provider.requests();
        assertThat(lastResult(requests.get(2))).contains("No child of yours");
        assertThat(requests.get(2).toolNames()).contains("delegate_task");
        assertThat(requests.get(3).toolNames()).doesNotContain("delegate_task");
        assertThat(lastResult(requests.get(4)).strip())
                .isEqualTo(project.resolve("sub").toString());
        assertThat(fields(only(Json.MAPPER.readTree(lastResult(requests.get(5)))), "summary", "route/parent_id"))
                .isEqualTo("The leaf's answer. " + fields(only(answer), "route/id"));
        assertThat(fields(answer, "results/0/cost_usd", "results/0/children_cost_usd", "total_cost_usd"))
                .isEqualTo("0.003 0.002 0.005");
        assertThat(fields(other.join(), "status")).isEqualTo("completed");
    }

    /** A chat's {@code /stop} is this method. */
    @Test
    void stopLeavesNoProcessOrRequestAtAnyDepth() throws IOException {
        configure("delegation: {max_spawn_depth: 2}");
        String nap = "86400." + ProcessHandle.current().pid();
        Gate asked = new Gate();
        provider.otherwise(request -> switch (request.userTexts().getFirst()) {
            case GOAL -> FakeReply.text("Splitting it.").andCall("delegate_task", json(tasks(2)));
            case "Look at part 0" -> shell("(setsid sleep %s &); sleep %<s & sleep %<s".formatted(nap));
            default -> FakeReply.text("never").stall(asked);
        });
        LongSupplier naps = () -> ProcessHandle.allProcesses()
                .filter(process -> List.of(process.info().arguments().orElse(new String[0]))
                        .equals(List.of(nap)))
                .count();
        call("{'goal': '" + GOAL + "'}", DelegationSession.Delivery.BACKGROUND);
        asked.awaitArrival();
        await(() -> naps.getAsLong() == 3);

        root.stop();

        assertThat(naps.getAsLong()).isZero();
        assertThat(root.children()).isEmpty();
        provider.awaitIdle();
        assertThat(provider.disconnects()).isOne();
        assertThat(provider.requestCount()).isEqualTo(3);
        await(() -> !root.mailbox().expecting());
        assertThat(each(Json.MAPPER.readTree(root.mailbox().letters().getFirst().json()), "status", "summary"))
                .containsExactly("interrupted Splitting it.");
    }

    @Test
    void aCallsIdStopsItsWholeFanOutAndNoOther() {
        provider.always("main", FakeReply.text("never").stall(new Gate()));
        String first = fields(call(tasks(3), DelegationSession.Delivery.BACKGROUND), "delegation_id");
        call(tasks(1), DelegationSession.Delivery.BACKGROUND);
        call("{'action': 'stop', 'subagent_id': '" + first + "'}");
        await(() -> !root.mailbox().letters().isEmpty());
        assertThat(root.mailbox().letters()).extracting(Mailbox.Letter::id).containsExactly(first);
        assertThat(root.children()).hasSize(1);
    }

    @Test
    void anotherProcessWatchesSteersAndStopsThroughTheLedger() throws IOException {
        provider.enqueue("main", blockedShell());
        var entry = start();
        awaitShell();
        try (Ledger ledger = Ledger.open(home.resolve("turnout.db").toString(), clock)) {
            TreeReader trees = new TreeReader(ledger);
            String tree = events.getFirst().subagent().treeId();
            await(() -> trees.children(tree).stream()
                    .anyMatch(child -> child.activity().startsWith("terminal touch begun")));
            assertThat(trees.latest(null, 5)).containsExactly(tree);

            assertThat(trees.steer(tree, soleChild(), "Hurry.")).isTrue();
            assertThat(trees.stop(tree, null)).isTrue();

            assertThat(fields(entry.join(), "status", "missed_steer")).isEqualTo("interrupted Hurry.");
            await(() -> trees.children(tree).getFirst().status().equals("interrupted"));
            assertThat(trees.stop(tree, null)).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void compressesALongHistoryAtTheThresholdOrWhenTheModelRefusesIt(boolean threshold) throws IOException {
        configure(threshold ? "delegation: {compression_threshold_tokens: 16000}" : "");
        write(project.resolve("long.txt"), ("word ".repeat(40) + "\n").repeat(120));
        provider.otherwise(request -> {
            if (request.toolNames().isEmpty()) {
                return FakeReply.text("I have read it often.");
            }
            if (!threshold && request.toolResults().size() == 4) {
                return FakeReply.error(FakeError.overflow(request.api(), 25_000, 20_000));
            }
            return request.body().contains("read it often")
                    ? FakeReply.text("done")
                    : FakeReply.call("read_file", json("{'path': 'long.txt'}"));
        });
        assertThat(fields(run(), "status", "summary")).isEqualTo("completed done");
        ReceivedRequest last = provider.requests().getLast();
        assertThat(last.body()).contains(GOAL);
        assertThat(last.toolResults()).hasSizeLessThan(2);
    }

    @Test
    void eachChildHasAWorktreeWhichIsKeptOnlyIfItHoldsWork() throws Exception {
        configure("delegation: {worktree_isolation: true}");
        assertThat(fields(run(), "status", "error"))
                .startsWith("error")
                .contains("worktree_isolation", "git repository");
        write(project.resolve("a.txt"), "old");
        String commit =
                "git init -q && git add . && git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm start";
        assertThat(new ProcessBuilder("sh", "-c", commit)
                        .directory(project.toFile())
                        .start()
                        .waitFor())
                .isZero();
        provider.otherwise(request -> request.userTexts().contains("Look at part 0")
                        && request.toolResults().isEmpty()
                ? FakeReply.call("write_file", json("{'path': 'a.txt', 'content': 'new'}"))
                : FakeReply.text("done"));

        JsonNode answer = call(tasks(2));

        assertThat(each(answer, "worktree/dirty", "worktree/pruned")).containsExactly("true false", "false true");
        assertThat(project.resolve("a.txt")).hasContent("old");
        assertThat(Path.of(fields(answer, "results/0/worktree/path"), "a.txt")).hasContent("new");
        assertThat(Path.of(fields(answer, "results/1/worktree/path"))).doesNotExist();
    }

    @Test
    void transcriptsAreKeptForAWeek() {
        provider.always("main", FakeReply.text("done"));
        Path log = Path.of(fields(run(), "live_transcript"));
        for (int days : new int[] {6, 2}) {
            assertThat(log).exists();
            shutDown();
            skip(Duration.ofDays(days).toSeconds());
            root();
        }
        assertThat(log.getParent()).doesNotExist();
    }
}
