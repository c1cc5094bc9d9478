package dev.turnout.acceptance.keys;

import static dev.turnout.acceptance.keys.Team.turnout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.wire.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code turnout keys update}. */
class KeyTermsTest {
    @TempDir
    Path home;

    private Team.Run keys(String arguments) {
        return turnout(home, ("keys " + arguments).split(" "));
    }

    private static int ask(TestGateway gateway, String secret, String route) {
        var body = TestClient.body(Format.OPENAI_CHAT, route, false, "hi").put("max_tokens", 100);
        return gateway.client
                .post("/v1/chat/completions", body, "x-api-key", secret)
                .status();
    }

    @Test
    void aRunningGatewayHoldsTheSameSecretToTheNewTermsAndKeepsTheCount() {
        try (TestGateway gateway = Team.start(home, Team.routes(""))) {
            String secret = keys("create ann --route big --allowance month=1 --allowance week=50 --max-concurrent 3")
                    .out()
                    .strip();
            assertThat(ask(gateway, secret, "big")).isEqualTo(200);
            assertThat(ask(gateway, secret, "big")).isEqualTo(402);
            assertThat(ask(gateway, secret, "small")).isEqualTo(403);

            assertThat(keys("update ann --allowance month=2.5 --all-routes --admin")
                            .out())
                    .containsPattern("ann +admin +all +month \\$2.50, week \\$50.00 +3 at once")
                    .doesNotContain(secret);
            assertThat(ask(gateway, secret, "small")).isEqualTo(200);
            assertThat(ask(gateway, secret, "big")).isEqualTo(200);
            assertThat(ask(gateway, secret, "big")).isEqualTo(402);

            keys("update ann --allowance month=none --no-admin --max-concurrent none --requests-per-minute 1");
            JsonNode ann = keys("list --json").json().at("/keys/2");
            assertThat(ann.findValuesAsString("window")).containsExactly("week");
            assertThat(ann.path("admin").asBoolean()).isFalse();
            assertThat(ann.path("max_concurrent").isNull()).isTrue();
            assertThat(ask(gateway, secret, "big")).isEqualTo(200);
            assertThat(ask(gateway, secret, "big")).isEqualTo(429);
        }
    }

    @Test
    void aBadUpdateNamesTheRemedyAndChangesNothing() throws IOException {
        Files.writeString(home.resolve("routes.toml"), Team.routes(""));
        keys("create ann --allowance day=1");
        String before = keys("list").out();

        assertThat(keys("update ann").err()).contains("say what to change");
        assertThat(keys("update bob --admin").err()).contains("no key of that name");
        assertThat(keys("update team --admin").err()).contains("routes file", "change its table there");
        assertThat(keys("update ann --admin --route bgi").err()).contains("no route has the id `bgi`");
        assertThat(keys("update ann --admin --max-concurrent 0").err()).contains("from 1 to", "or none");
        assertThat(keys("update ann --allowance week=none").err()).contains("no week allowance");
        assertThat(keys("list").out()).isEqualTo(before);
    }
}
