package dev.turnout.gateway.monitoring;

import static dev.turnout.wire.Format.OPENAI_CHAT;

import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** The routes of these tests: TestGateway's, and one of each further kind. Escalation needs one strike. */
public final class Routes {
    public static final FakeReply ANSWER = FakeReply.text("fine").usage(new FakeUsage(70, 30, 0, 0, 10, 4));
    public static final String SESSION = "x-switchyard-session-id";

    private Routes() {}

    public static String text() {
        return TestGateway.routes(OPENAI_CHAT, "max_retries = 1\nfailure_cooldown_ms = 0", "")
                        .replace("escalation = {}", "escalation = { confirmations = 1 }")
                + """
                [routes.stage]
                id = "stage"
                type = "auto"
                capable_target = "strong"
                efficient_target = "weak"
                [routes.advised]
                id = "advised"
                type = "advisor"
                executor_target = "weak"
                advisor_target = "judge"
                [routes.family]
                id = "family"
                type = "passthrough"
                target = "strong"
                subagents = { type = "passthrough", target = "weak" }
                [routes.noop]
                id = "noop"
                type = "noop"
                """;
    }

    public static TestGateway start(Path folder) {
        TestGateway gateway = TestGateway.start(folder, text());
        gateway.provider
                .always("weak-model", ANSWER)
                .always("strong-model", ANSWER)
                .always("judge-model", verdict(false));
        return gateway;
    }

    public static FakeReply verdict(boolean escalate) {
        return FakeReply.text("{\"escalate\": " + escalate + ", \"reason\": \"private words\"}")
                .usage(20, 2);
    }

    public static FakeReply outage() {
        return FakeReply.error(503, "down").header("retry-after", "0");
    }

    /** JSON written with single quotes. */
    public static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }
}
