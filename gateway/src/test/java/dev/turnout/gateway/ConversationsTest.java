package dev.turnout.gateway;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.lab.internal.report.Grouping;
import dev.turnout.lab.internal.report.Report;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.Format;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a daily user of a coding agent meets: named sessions, failing judges, tool results, and a forced model. */
class ConversationsTest {
    private static final String STAGE =
            "[routes.stage]\nid = 'stage'\ntype = 'auto'\nefficient_target = 'weak'\ncapable_target = 'strong'\n";
    private static final String CAPABILITY =
            "[routes.able]\nid = 'able'\ntype = 'llm_classifier'\nweak_target = 'weak'\nstrong_target = 'strong'\nclassifier_target = 'judge'\nbase_threshold = 0.5\n";

    @TempDir
    Path folder;

    @AutoClose
    TestGateway gateway;

    private void start(String routes) {
        gateway = new TestGateway(
                folder,
                FakeProvider.start().otherwise(request -> TestGateway.FINE),
                routes + STAGE + CAPABILITY,
                Map.of(),
                ServerOptions.local(ClientTimeouts.DEFAULT));
    }

    private Receipt send(Format format, String model, String fields, String... headers) {
        return gateway.client
                .post(TestClient.path(format), ("{'model':'" + model + "'," + fields + "}").replace('\'', '"'), headers)
                .receipt();
    }

    private Receipt say(String text) {
        return gateway.client
                .post("/v1/chat/completions", TestClient.body(OPENAI_CHAT, "auto", false, text), "session_id", "s")
                .receipt();
    }

    private JsonNode report() {
        gateway.awaitIdle();
        return Report.read(gateway.ledger.totals(), Totals.Scope.ALL, Grouping.ROUTE, 10)
                .json();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\\'device_id\\':\\'d\\',\\'session_id\\':\\'0a1b2c3d-1\\'}",
                "user_ab12_account__session_0a1b2c3d-1"
            })
    void aSessionMayBeNamedInTheBody(String user) {
        start(TestGateway.routes(OPENAI_CHAT));

        assertThat(send(
                                ANTHROPIC_MESSAGES,
                                "stage",
                                "'max_tokens':9,'metadata':{'user_id':'" + user
                                        + "'},'messages':[{'role':'user','content':'Hi'}]")
                        .session())
                .isEqualTo("0a1b2c3d-1");
    }

    @Test
    void aHungJudgeIsSoonNoLongerWaitedForAndItsVerdictsStillCount() {
        start(TestGateway.routes(OPENAI_CHAT));
        Gate hung = new Gate();
        gateway.provider.always("judge-model", TestGateway.STRIKE.stall(hung));
        say("one");
        for (String text : List.of("two", "three")) {
            CompletableFuture<Receipt> turn = CompletableFuture.supplyAsync(() -> say(text));
            while (turn.copy()
                            .completeOnTimeout(null, 50, TimeUnit.MILLISECONDS)
                            .join()
                    == null) {
                gateway.advance(Duration.ofMillis(400));
            }
            assertThat(turn.join().changes()).anyMatch(change -> change.contains("did not wait"));
        }

        assertThat(say("four").label()).isEqualTo("weak");
        hung.open();
        gateway.awaitIdle();
        assertThat(say("five").label()).isEqualTo("strong");
    }

    @Test
    void aJudgesFailuresCoolOnlyTheJudgeAndAreReported() {
        start(TestGateway.routes(OPENAI_CHAT, "max_retries = 0", "")
                .replace("classifier_target = \"judge\"", "classifier_target = \"weak\""));
        gateway.provider.otherwise(request ->
                request.json().has("response_format") ? FakeReply.error(529, "overloaded") : TestGateway.FINE);

        for (String text : List.of("one", "two", "three")) {
            assertThat(say(text).outcome()).isEqualTo(Receipt.Result.ANSWERED);
        }

        assertThat(report().at("/total/judge_failures").asInt()).isEqualTo(3);
        assertThat(report().path("conclusion").toString())
                .contains("The route auto is not working")
                .doesNotContain("Routing saved");
    }

    @Test
    void aJudgeSeesTheTaskWithoutImagesAndWithinItsWindow() {
        start(TestGateway.routes(OPENAI_CHAT)
                .replace("id = \"judge-model\",", "id = \"judge-model\", context_window = 4096,"));

        send(
                OPENAI_CHAT,
                "able",
                "'messages':[{'role':'user','content':'<environment>" + "x ".repeat(20_000)
                        + "'},{'role':'user','content':[{'type':'text','text':'Rewrite the parser'},"
                        + "{'type':'image_url','image_url':{'url':'data:image/png;base64,AAAA'}}]},{'role':'assistant','content':'Shall I?'},{'role':'user','content':'yes'}]");
        say("word ".repeat(9000));

        assertThat(gateway.provider.takeRequest("judge-model").body())
                .contains("Rewrite the parser", "yes", "[an image]")
                .doesNotContain("image_url")
                .hasSizeLessThan(13_000);
        assertThat(gateway.provider.takeRequest("judge-model").body()).hasSizeLessThan(13_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
        0   ~ {'type':'function_call','call_id':'c','name':'exec_command','arguments':'{\\'cmd\\':\\'npm test\\'}'},{'type':'function_call_output','call_id':'c','output':'Process exited with code 0\\nreports out of memory politely'}
        0   ~ {'type':'function_call','call_id':'c','name':'Bash','arguments':'{\\'command\\':\\'npm test\\'}'},{'type':'function_call_output','call_id':'c','output':'reports out of memory politely'}
        0   ~ {'type':'function_call','call_id':'c','name':'bash','arguments':'{\\'command\\':\\'npm test\\'}'},{'type':'function_call_output','call_id':'c','output':'  ✓ reports out of memory politely'}
        0.7 ~ {'type':'function_call','call_id':'c','name':'Bash','arguments':'{\\'command\\':\\'pytest | tail\\'}'},{'type':'function_call_output','call_id':'c','output':'AssertionError'}
        0.7 ~ {'type':'apply_patch_call','call_id':'c','operation':{'type':'delete_file','path':'a'}},{'type':'apply_patch_call_output','call_id':'c','status':'failed'}
        0.3 ~ {'type':'shell_call','call_id':'c','action':{'commands':['make']}},{'type':'shell_call_output','call_id':'c','output':[{'stdout':'','stderr':'no','outcome':{'type':'exit','exit_code':2}}]}
        0.7 ~ {'type':'local_shell_call','call_id':'c','action':{'command':['make']}},{'type':'local_shell_call_output','id':'c','output':'make: command not found'}
        0.7 ~ {'type':'mcp_call','id':'c','name':'find','arguments':'{}','error':'down'}
        0.3 ~ {'role':'assistant','content':[{'type':'server_tool_use','id':'c','name':'bash_code_execution','input':{'command':'make'}},{'type':'bash_code_execution_tool_result','tool_use_id':'c','content':{'type':'bash_code_execution_result','stdout':'','stderr':'','return_code':1}}]}
        0.7 ~ {'role':'assistant','content':[{'type':'mcp_tool_use','id':'c','name':'find','input':{}},{'type':'mcp_tool_result','tool_use_id':'c','is_error':true,'content':'down'}]}
        """)
    void everyKindOfResultIsReadAndAnExitStatusIsBelieved(double severity, String entries) {
        Format format = entries.startsWith("{'role'") ? ANTHROPIC_MESSAGES : OPENAI_RESPONSES;
        start(TestGateway.routes(format));

        Receipt receipt = send(
                format,
                "stage",
                (format.equals(OPENAI_RESPONSES) ? "'input'" : "'max_tokens':9,'messages'")
                        + ":[{'role':'user','content':'Go'}," + entries + "]");

        assertThat(receipt.decisions().getFirst().scores()).containsEntry("severity", severity);
    }

    @Test
    void aModelsNameForcesATargetOfItsRoute() {
        start(TestGateway.routes(OPENAI_CHAT));

        assertThat(gateway.client
                        .ask(OPENAI_CHAT, "auto:strong", false)
                        .receipt()
                        .label())
                .isEqualTo("strong");
        for (String wrong : List.of("strong", "auto:judge")) {
            assertThat(gateway.client.ask(OPENAI_CHAT, wrong, false).error().toString())
                    .contains("auto:strong");
        }
    }

    @Test
    void shadowModeCountsTheCacheThatASwitchWouldLose() {
        start(TestGateway.routes(OPENAI_CHAT) + STAGE.replace("stage", "shadow") + "shadow = 'strong'\n");
        gateway.provider.otherwise(request -> FakeReply.text("ok").usage(new FakeUsage(0, 1_000_000, 0, 0, 0, 0)));

        for (int turn = 0; turn < 2; turn++) {
            gateway.client.ask(OPENAI_CHAT, "shadow", false, "session_id", "s");
        }

        // The strong model reads for $1 twice. The weak one would pay $1 for the cold prompt, and then $0.10.
        assertThat(report().at("/total/shadow_saving_usd").decimalValue()).isEqualByComparingTo("0.9");
        assertThat(report().path("conclusion").toString())
                .contains("would have saved", "nothing of quality")
                .doesNotContain("Nothing was saved");
    }

    @Test
    void aSubscriptionsLoginStaysWithItsVendorAndItsWindowsAndSparedTurnsShow() {
        start(TestGateway.routes(ANTHROPIC_MESSAGES)
                .replace(
                        "[targets]",
                        "[llm_clients.plan]\nformat = 'anthropic_messages'\nbase_url = 'BASE_URL'\nforward_auth = true\n[targets]")
                .replaceFirst(
                        "strong = .*",
                        "strong = { id = 'strong-model', llm_client = 'plan', billing = 'subscription' }"));
        gateway.provider.always(
                "strong-model", TestGateway.FINE.header("anthropic-ratelimit-unified-5h-utilization", "0.42"));

        for (String model : List.of("stage", "stage", "stage:strong")) {
            gateway.client.ask(ANTHROPIC_MESSAGES, model, false, "authorization", "Bearer my-login");
        }

        assertThat(gateway.provider.requests())
                .filteredOn(request -> request.headers().toString().contains("my-login"))
                .extracting(ReceivedRequest::model)
                .containsExactly("strong-model");
        assertThat(report().path("conclusion").toString())
                .contains("spared your subscription 2 of 3 turns, with 22 tokens")
                .doesNotContain("cannot pay");
        assertThat(gateway.gateway
                        .engine()
                        .providers()
                        .plans()
                        .all(gateway.gateway.engine().config())
                        .getFirst()
                        .window()
                        .gauges())
                .extracting(Gauge::usedBp)
                .containsExactly(4200);
    }
}
