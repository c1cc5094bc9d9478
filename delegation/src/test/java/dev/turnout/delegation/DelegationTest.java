package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The public entrance. */
class DelegationTest extends Nursery {
    private static final String OPTIONS = """
            delegation:
              backend: model_map
              backends:
                model_map:
                  default: fast
                  options:
                    - {name: fast, description: Lookups., model: small, AT, price: {input: 1, output: 2}}
                    - {name: deep, description: Hard problems., model: large, AT, price: {input: 10, output: 50}, reasoning_effort: high}
            """;

    private Delegation open() {
        return Delegation.builder()
                .environment(environment)
                .home(home)
                .workingDirectory(project)
                .warnings(warnings::add)
                .open();
    }

    @Test
    void runsSixLookupsAndTwoHardProblemsSideBySide() throws IOException {
        configure(OPTIONS);
        ArrayNode tasks = Json.MAPPER.createArrayNode();
        for (int i = 0; i < 8; i++) {
            write(project.resolve("part-" + i), "fact " + i);
            tasks.addObject().put("goal", "Report on part-" + i).put("option", i < 6 ? null : "deep");
        }
        Gate allHaveAsked = new Gate();
        provider.otherwise(request -> {
            String file = request.userTexts().getFirst().replace("Report on ", "");
            FakeReply look = request.model().equals("small")
                    ? FakeReply.call("read_file", json("{'path': '" + file + "'}"))
                    : shell("tr a-z A-Z < " + file + " | tee " + file + ".out");
            return (request.toolResults().isEmpty() ? look.stall(allHaveAsked) : FakeReply.text(lastResult(request)))
                    .usage(1000, 100);
        });

        JsonNode answer;
        try (Delegation delegation = open()) {
            var call = CompletableFuture.supplyAsync(
                    () -> delegation.call(Json.object().set("tasks", tasks).toString(), events::add),
                    Thread::startVirtualThread);
            provider.awaitRequests(8);
            assertThat(delegation.subagents()).hasSize(8).allMatch(Subagent::running);
            allHaveAsked.open();
            assertThat(call.join().error()).isFalse();
            answer = Json.MAPPER.readTree(call.join().json());
            assertThat(delegation.subagents()).isEmpty();
            assertThat(delegation.tool().schema()).contains("Hard problems.").doesNotContain("large", KEY);
        }

        assertThat(each(
                        answer,
                        "task_index",
                        "status",
                        "summary",
                        "route/label",
                        "route/model",
                        "route/reasoning_effort",
                        "cost_usd"))
                .containsExactly(
                        "0 completed 1|fact 0 fast small null 0.0024",
                        "1 completed 1|fact 1 fast small null 0.0024",
                        "2 completed 1|fact 2 fast small null 0.0024",
                        "3 completed 1|fact 3 fast small null 0.0024",
                        "4 completed 1|fact 4 fast small null 0.0024",
                        "5 completed 1|fact 5 fast small null 0.0024",
                        "6 completed FACT 6 deep large high 0.03",
                        "7 completed FACT 7 deep large high 0.03");
        assertThat(project.resolve("part-7.out")).hasContent("FACT 7");
        assertThat(events.stream()
                        .filter(event -> event.subagent().taskIndex() == 7)
                        .map(SubagentEvent::name))
                .containsExactly(
                        "subagent.spawn_requested",
                        "subagent.start",
                        "subagent.tool",
                        "subagent.text",
                        "subagent.complete");
        assertThat(warnings).isEmpty();

        try (Ledger ledger = Ledger.open(home.resolve("turnout.db").toString(), clock)) {
            Receipt task = ledger.receipts()
                    .find(answer.at("/results/7/route/id").asString())
                    .orElseThrow();
            List<Receipt> all = ledger.receipts().ofSession(null, task.session());
            assertThat(task.calls()).isEmpty();
            assertThat(all).hasSize(24);
            assertThat(all.stream()
                            .filter(turn -> task.id().equals(turn.parentId()))
                            .map(Receipt::costUsd)
                            .reduce(BigDecimal::add)
                            .orElseThrow())
                    .isEqualByComparingTo(task.costUsd());
        }
    }

    @Test
    void anInterruptedCallReturnsPartialResults() {
        provider.enqueue(
                "main",
                FakeReply.text("Half done.").andCall("skills_list", "{}"),
                FakeReply.text("never").stall(new Gate()));
        try (Delegation delegation = open()) {
            CompletableFuture<String> outcome = new CompletableFuture<>();
            Thread caller = Thread.startVirtualThread(() -> {
                JsonNode entry = only(
                        Json.MAPPER.readTree(delegation.call(json(tasks(1))).json()));
                outcome.complete(fields(entry, "status", "summary") + " "
                        + Thread.currentThread().isInterrupted());
            });
            provider.awaitRequests(2);
            caller.interrupt();
            assertThat(outcome.join()).isEqualTo("interrupted Half done. true");
        }
    }

    @Test
    void readsTheSettingsForEachCallAndSurvivesABadListener() throws IOException {
        provider.always("other", FakeReply.text("done"));
        Delegation delegation = open();
        try (delegation) {
            configure("delegation: {max_iterations: many}");
            assertThat(delegation.call(json(tasks(1))))
                    .matches(Delegation.Result::error)
                    .extracting(Delegation.Result::json)
                    .asString()
                    .contains("config.yaml", "max_iterations");

            configure("delegation: {model: other}");
            String result = delegation
                    .call(json(tasks(1)), event -> {
                        if (event.kind() == SubagentEvent.Kind.START) {
                            throw new IllegalStateException("a listener's own fault");
                        }
                    })
                    .json();
            assertThat(fields(only(Json.MAPPER.readTree(result)), "status", "model"))
                    .isEqualTo("completed other");
        }
        assertThatThrownBy(() -> delegation.call("{}")).hasMessageContaining("closed");
    }
}
