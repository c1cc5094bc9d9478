package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Each way in which a child can end. */
class ResultsTest extends Nursery {
    private static final FakeReply LOOKS = FakeReply.call("skills_list", "{}");
    private static final FakeReply SAYS_AND_LOOKS =
            FakeReply.text("So far, three.").andCall("skills_list", "{}");
    private static final String WITH_SCHEMA =
            "{'goal': 'Count them', 'output_schema': {'type': 'object', 'required': ['n'], 'properties': {'n': {'type': 'integer'}}}}";

    private static String row(JsonNode entry) {
        assertThat(fields(entry, "route/backend", "route/model")).isEqualTo("default main");
        return fields(entry, "status", "exit_reason", "truncated", "summary");
    }

    @Test
    void completed() throws IOException {
        write(project.resolve("a.txt"), "é");
        provider.enqueue(
                "main",
                FakeReply.call("read_file", json("{'path':'a.txt'}"))
                        .andCall("read_file", json("{'path':'b.txt'}"))
                        .usage(100, 10),
                FakeReply.text("Four.").usage(200, 20));
        JsonNode entry = run();
        assertThat(row(entry)).isEqualTo("completed completed false Four.");
        assertThat(fields(entry, "api_calls", "tokens/input", "tokens/output", "cost_usd", "cost_status", "error"))
                .isEqualTo("2 300 30 0.0006 estimated -");
        assertThat(entry.at("/tool_trace/0").toString())
                .isEqualTo(json(
                        "{'tool':'read_file','args_bytes':16,'input_summary':'a.txt','result_bytes':5,'status':'ok'}"));
        assertThat(fields(entry, "tool_trace/1/status")).isEqualTo("error");
        assertThat(fields(entry, "subagent_id")).matches("sa-0-[0-9a-f]{8}");
        Path log = Path.of(fields(entry, "live_transcript"));
        assertThat(home.relativize(log).toString()).matches("cache/delegation/live/deleg_[0-9a-f]{8}/task-0.log");
        assertThat(log)
                .content()
                .containsSubsequence(
                        "goal: " + GOAL, "call: read_file", "result: 1|é", "assistant: Four.", "end: completed");
        assertThat(log.resolveSibling("manifest.json")).content().contains("completed", GOAL);
    }

    @Test
    void anUnknownCostIsNull() throws IOException {
        configure("delegation: {model: unpriced}");
        provider.always("unpriced", FakeReply.text("Four."));
        assertThat(fields(run(), "cost_usd", "cost_status", "route/cost_usd")).isEqualTo("null unknown null");
    }

    @Test
    void outOfIterationsWithText() throws IOException {
        configure("delegation: {max_iterations: 2}");
        provider.enqueue("main", LOOKS, LOOKS, FakeReply.text("At least three."));
        assertThat(row(run())).isEqualTo("completed max_iterations true At least three.");
        assertThat(provider.requests().getLast().toolNames()).isEmpty();
    }

    @Test
    void outOfIterationsWithoutText() throws IOException {
        configure("delegation: {max_iterations: 1}");
        provider.enqueue("main", LOOKS).always("main", FakeReply.text(""));
        assertThat(row(run())).isEqualTo("failed max_iterations true null");
    }

    @Test
    void cutByTheOutputLimit() {
        provider.enqueue("main", FakeReply.text("There are").stop(FakeReply.Stop.LENGTH));
        assertThat(row(run())).isEqualTo("completed completed true There are");
    }

    @Test
    void noUsableText() {
        provider.always("main", FakeReply.text(" "));
        assertThat(row(run())).isEqualTo("failed completed false null");
    }

    @Test
    void aProvidersFailureBeatsAnyText() {
        provider.enqueue("main", SAYS_AND_LOOKS, FakeReply.error(400, "no good, " + KEY));
        JsonNode entry = run();
        assertThat(row(entry)).isEqualTo("failed error false So far, three.");
        assertThat(fields(entry, "error")).contains("400", "no good");
        assertThat(entry.toString()).doesNotContain(KEY);
    }

    @Test
    void interrupted() {
        provider.enqueue("main", SAYS_AND_LOOKS, LOOKS.stall(new Gate()));
        var entry = start();
        provider.awaitRequests(2);
        assertThat(fields(call("{'action': 'stop', 'subagent_id': '" + soleChild() + "'}"), "status"))
                .isEqualTo("interrupt_requested");
        assertThat(row(entry.join())).isEqualTo("interrupted interrupted false So far, three.");
    }

    @ParameterizedTest
    @CsvSource({"60, 60", "0, 1200"})
    void timesOutInASilentTool(int configured, int limit) throws IOException {
        configure("delegation: {child_timeout_seconds: " + configured + "}");
        provider.enqueue("main", blockedShell());
        var running = start();
        awaitShell();
        skip(limit);
        JsonNode entry = running.join();
        assertThat(row(entry)).isEqualTo("timeout timeout false null");
        assertThat(fields(entry, "timeout_seconds", "timeout_phase")).isEqualTo(limit + " after_llm_calls");
        assertThat(entry.path("last_event_age").asDouble())
                .isGreaterThanOrEqualTo(limit)
                .isLessThanOrEqualTo(entry.path("timed_out_after_seconds").asDouble());
    }

    @Test
    void timesOutBeforeTheFirstCall() throws IOException {
        configure("mcp_servers: {mute: {command: sh, args: [-c, 'touch begun; cat >/dev/null']}}");
        var running = start();
        awaitShell();
        skip(450);
        assertThat(fields(running.join(), "status", "timeout_seconds", "timeout_phase"))
                .isEqualTo("timeout 450 before_first_llm_call");
    }

    @Test
    void waitingForTheModelIsNoSilenceAndALongStepEarnsAWarning() throws IOException {
        configure("delegation: {child_timeout_seconds: 1000}");
        Gate gate = new Gate();
        provider.enqueue("main", blockedShell().stall(gate), FakeReply.text("Four."));
        var running = start();
        gate.awaitArrival();
        skip(5000);
        root.children().forEach(Child::checkForStall);
        gate.open();
        awaitShell();
        skip(800);
        root.children().forEach(Child::checkForStall);
        release();
        assertThat(row(running.join())).isEqualTo("completed completed false Four.");
        assertThat(lastResult(provider.requests().getLast())).contains("released", "limit of 1000 s");
    }

    @Test
    void aChildThatWillNotStopIsGivenUpAsStalled() {
        provider.enqueue("main", SAYS_AND_LOOKS);
        CompletableFuture<String> frozen = new CompletableFuture<>();
        CompletableFuture<Boolean> thaw = new CompletableFuture<>();
        DelegationSession calling = root();
        Routing routing = host.routing();
        calling.call(
                json(tasks(1)),
                new DelegationSession.Caller(routing, routing.root(), DelegationSession.Delivery.BACKGROUND, event -> {
                    if (event.kind() == SubagentEvent.Kind.TEXT) {
                        frozen.complete(event.subagent().id());
                        thaw.join();
                    }
                }));
        call("{'action': 'stop', 'subagent_id': '" + frozen.join() + "'}");
        skip(120);
        await(() -> !root.mailbox().expecting());
        thaw.complete(true);
        assertThat(row(only(
                        Json.MAPPER.readTree(root.mailbox().letters().getFirst().json()))))
                .isEqualTo("stalled stalled false So far, three.");
    }

    @Test
    void cannotStart() throws IOException {
        configure("terminal: {cwd: absent}");
        JsonNode entry = run();
        assertThat(row(entry)).isEqualTo("error error false null");
        assertThat(fields(entry, "error")).contains("absent does not exist", "terminal.cwd");
    }

    @Test
    void aLongSummaryOverflowsToAFile() throws IOException {
        configure("delegation: {max_summary_chars: 100}");
        String whole = "first " + "middle ".repeat(100) + "last";
        provider.enqueue("main", FakeReply.text(whole));
        JsonNode entry = run();
        Path file = Path.of(fields(entry, "live_transcript")).resolveSibling("task-0-summary.md");
        assertThat(fields(entry, "summary"))
                .startsWith("first")
                .contains("last", file.toString())
                .hasSizeLessThan(whole.length());
        assertThat(file).hasContent(whole);
    }

    @Test
    void findsTheJsonInProseAndFences() {
        provider.enqueue("main", FakeReply.text(json("Here:\n```json\n{'n': 4}\n```\nBye {sic}")));
        JsonNode entry = only(call(WITH_SCHEMA));
        assertThat(fields(entry, "schema_valid", "schema_retries")).isEqualTo("true -");
        assertThat(Json.MAPPER.readTree(fields(entry, "summary")).path("n").asInt())
                .isEqualTo(4);
        assertThat(provider.takeRequest().userTexts().getFirst()).contains("\"required\"");
    }

    @Test
    void aMissEarnsExactlyOneCorrection() {
        FakeReply miss = FakeReply.text(json("{'n':'four'}"));
        provider.enqueue("main", miss, FakeReply.text(json("{'n':4}")), miss, FakeReply.text("Four, I said."));
        assertThat(fields(only(call(WITH_SCHEMA)), "status", "schema_valid", "schema_retries", "summary"))
                .isEqualTo(json("completed true 1 {'n':4}"));
        assertThat(provider.requests().getLast().userTexts().getLast()).contains("$.n: ");

        JsonNode twice = only(call(WITH_SCHEMA));
        assertThat(fields(twice, "status", "schema_valid", "schema_retries", "summary"))
                .isEqualTo("completed false 1 Four, I said.");
        assertThat(twice.path("schema_errors").size()).isPositive();
        assertThat(fields(twice, "schema_note")).contains("does not match");
        assertThat(provider.requestCount()).isEqualTo(4);
    }

    @Test
    void anEmptyAnswerEarnsNoCorrection() {
        provider.always("main", FakeReply.text(""));
        assertThat(fields(only(call(WITH_SCHEMA)), "status", "schema_valid", "schema_retries"))
                .isEqualTo("failed false -");
    }
}
