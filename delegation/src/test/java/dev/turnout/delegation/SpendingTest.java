package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.ledger.internal.Key;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.Gate;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The tree's budget, the key's allowance, and children on a route of the routes file. */
class SpendingTest extends Nursery {
    private static final String TEAM_KEY = "team-secret-0123456789";
    private static final FakeReply GOES_ON =
            FakeReply.text("Partway.").andCall("skills_list", "{}").usage(1000, 1000);
    private static final String ROUTES = """
            schema_version = 1
            [llm_clients.fake]
            format = "openai_chat"
            base_url = "URL"
            api_key_env = "MAIN_KEY"
            [targets]
            weak = { id = "small", llm_client = "fake", price = { input = 1, output = 1 } }
            strong = { id = "large", llm_client = "fake", price = { input = 10, output = 10 } }
            judge = { id = "referee", llm_client = "fake", price = { input = 2, output = 2 } }
            [routes.auto]
            id = "auto"
            type = "llm_classifier"
            escalation = { confirmations = 2 }
            weak_target = "weak"
            strong_target = "strong"
            classifier_target = "judge"
            """;
    private static final String TEAM = ROUTES + "[keys.team]\nsecret_env = \"TEAM_KEY\"\n";

    private BigDecimal billed() {
        FakeUsage usage = provider.billed("main");
        return BigDecimal.valueOf(usage.input() + 10 * usage.output()).movePointLeft(6);
    }

    private void joinTeam(String rules) throws IOException {
        write(home.resolve("routes.toml"), TEAM + rules);
        environment.putAll(Map.of("TEAM_KEY", TEAM_KEY, "TURNOUT_KEY", TEAM_KEY));
    }

    @Test
    void theBudgetHoldsForTheWholeTreeAndKeepsPartialWork() throws IOException {
        configure("delegation: {max_cost_usd: 0.4, max_spawn_depth: 2}");
        provider.otherwise(request ->
                request.userTexts().contains(GOAL) && request.toolResults().isEmpty()
                        ? FakeReply.text("Partway.")
                                .andCall("delegate_task", json(tasks(4)))
                                .usage(1000, 1000)
                        : GOES_ON);
        JsonNode answer = call("{'tasks': [{'goal': '" + GOAL + "'}, {'goal': '" + GOAL + "'}]}");
        assertThat(each(answer, "status", "exit_reason", "summary")).containsOnly("interrupted max_cost_usd Partway.");
        assertThat(fields(answer, "results/0/error")).contains("$0.40", "delegation.max_cost_usd");
        assertThat(billed())
                .isBetween(new BigDecimal("0.35"), new BigDecimal("0.4"))
                .isEqualByComparingTo(answer.path("total_cost_usd").decimalValue());
    }

    @Test
    void aChildThatWaitsForTheBudgetGoesOnOrCanBeStopped() throws IOException {
        configure("delegation: {max_cost_usd: 0.06}");
        Gate gate = new Gate();
        provider.always("main", FakeReply.text("done").usage(100, 10).stall(gate));
        var answer = start(tasks(3));
        gate.awaitArrival();
        Child waiting = root.children().stream()
                .filter(child -> !provider.requests()
                        .getFirst()
                        .userTexts()
                        .contains(child.task().goal()))
                .findFirst()
                .orElseThrow();
        waiting.stop();
        assertThat(fields(waiting.result().join(), "status", "cost_usd")).isEqualTo("interrupted 0");
        assertThat(provider.requestCount()).isOne();
        gate.open();
        assertThat(each(answer.join(), "status")).containsExactlyInAnyOrder("completed", "completed", "interrupted");
    }

    @Test
    void aBudgetRefusesAModelWithoutAPrice() throws IOException {
        configure("delegation: {max_cost_usd: 1, model: unpriced}");
        assertThat(fields(run(), "status", "error")).startsWith("failed").contains("no known price", "max_cost_usd");
        assertThat(provider.requestCount()).isZero();
    }

    @Test
    void anAllowanceStopsChildrenAndNeverEntersTheFallbackChain() throws IOException {
        configure("fallback_providers: [{model: spare, AT, price: {input: 0, output: 0}}]");
        joinTeam("allowances = [{ window = \"month\", usd = 0.2 }]");
        provider.always("main", GOES_ON);
        JsonNode answer = call(tasks(4));
        assertThat(each(answer, "status", "route/key", "route/outcome")).containsOnly("failed team refused");
        assertThat(fields(answer, "results/0/error")).contains("allowance of key team", "No other model was tried");
        assertThat(billed()).isBetween(new BigDecimal("0.1"), new BigDecimal("0.2"));
        assertThat(provider.requests())
                .allSatisfy(request -> assertThat(request.headers().toString()).doesNotContain(TEAM_KEY));
    }

    @Test
    void onceKeysExistOneIsNeeded() throws IOException {
        joinTeam("");
        environment.remove("TURNOUT_KEY");
        assertThatThrownBy(this::openHost).hasMessageContaining("set TURNOUT_KEY");
        environment.put("TURNOUT_KEY", "a-guess-0123456789");
        assertThatThrownBy(this::openHost).hasMessageContaining("holds no key").hasMessageNotContaining("a-guess");
    }

    @Test
    void revokingTheKeyStopsARunningChild() throws IOException {
        try (AgentRuntime first = openHost()) {
            environment.put(
                    "TURNOUT_KEY",
                    first.engine()
                            .ledger()
                            .keys()
                            .create(new Key("ci", false, null, List.of()))
                            .orElseThrow());
        }
        provider.enqueue("main", blockedShell());
        var entry = start();
        awaitShell();
        host.engine().ledger().keys().revoke("ci");
        release();
        assertThat(fields(entry.join(), "status", "failure_reason")).isEqualTo("failed invalid_api_key");
    }

    @Test
    void aKeyThatIsKeptToRoutesRefusesAnyOtherModel() throws IOException {
        joinTeam("routes = [\"auto\"]");
        assertThat(fields(call(tasks(1)), "error")).contains("may use only the routes [auto]");
    }

    @Test
    void aChildOnARouteStartsCheapAndEscalates() throws IOException {
        joinTeam("routes = [\"auto\"]");
        configure(
                "delegation: {backend: model_map, backends: {model_map: {options: [{name: any, description: d, route: auto}]}}}");
        provider.always("small", GOES_ON)
                .always(
                        "referee",
                        FakeReply.text(json("{'escalate': true, 'reason': 'going round in circles'}"))
                                .usage(1000, 0))
                .always("large", FakeReply.text("Solved.").usage(1000, 0));
        JsonNode entry = only(call("{'goal': 'Solve it', 'option': 'any'}"));
        assertThat(fields(entry, "summary", "route/label", "route/model")).isEqualTo("Solved. any large");
        assertThat(entry.at("/route/decisions").toString()).contains("going round in circles");
        assertThat(provider.requests().getFirst().model()).isEqualTo("small");
        long cheapCalls = (long) provider.requests("small").size()
                + provider.requests("referee").size();
        assertThat(entry.path("cost_usd").decimalValue())
                .isEqualByComparingTo(BigDecimal.valueOf(10 + 2 * cheapCalls, 3));
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 404, 429, 500, 503})
    void aFallbackShowsOnTheReceiptAndAnEmptyListTurnsItOff(int status) throws IOException {
        String chain = "fallback_providers: [{model: spare, AT}]\n";
        configure(chain);
        provider.always("main", FakeReply.error(status, "no")).always("spare", FakeReply.text("done"));
        assertThat(fields(run(), "status", "model", "route/model", "route/fallback_activated"))
                .isEqualTo("completed spare spare true");
        configure(chain + "delegation: {fallback_providers: []}");
        assertThat(fields(run(), "status", "route/model", "route/fallback_activated"))
                .isEqualTo("failed main false");
    }

    @Test
    void repeatedlyEmptyRepliesLeadToTheFallback() throws IOException {
        configure("fallback_providers: [{model: spare, AT}]");
        provider.always("main", FakeReply.text("")).always("spare", FakeReply.text("done"));
        assertThat(fields(run(), "status", "route/model", "route/fallback_activated"))
                .isEqualTo("completed spare true");
    }

    @Test
    void aPoolIsUsedUpBeforeTheChainAndARefusedKeyRestsAcrossCalls() throws IOException {
        write(home.resolve("config.yaml"), """
                model: {default: main, provider: deepseek, base_url: 'URL'}
                fallback_providers: [{model: spare, base_url: 'URL', api_key: sk-spare}]
                """);
        write(
                home.resolve("auth.json"),
                json(
                        "{'credential_pool': {'deepseek': [{'access_token': 'sk-revoked'}, {'access_token': 'sk-good'}]}}"));
        provider.enqueue("main", FakeReply.error(401, "no")).always("main", FakeReply.text("done"));
        for (int call = 0; call < 2; call++) {
            assertThat(fields(run(), "status", "route/model", "route/fallback_activated"))
                    .isEqualTo("completed main false");
        }
        assertThat(provider.requests().stream().map(request -> request.header("authorization")))
                .containsExactly("Bearer sk-revoked", "Bearer sk-good", "Bearer sk-good");
    }
}
