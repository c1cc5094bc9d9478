package dev.turnout.acceptance.keys;

import static dev.turnout.acceptance.keys.Team.ADMIN;
import static dev.turnout.acceptance.keys.Team.MEMBER;
import static dev.turnout.acceptance.keys.Team.turnout;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient.Response;
import dev.turnout.gateway.TestGateway;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
    @TempDir
    Path home;

    @Test
    void everyCallButHealthNeedsAKeyInOneOfThreeHeaders() {
        try (TestGateway gateway = Team.start(home, Team.routes(""))) {
            for (Format format : Formats.ALL) {
                for (Response refused : List.of(
                        gateway.client.ask(format, "small", false),
                        gateway.client.ask(format, "small", true, "x-api-key", "tnk_wrong"))) {
                    assertThat(refused.status()).isEqualTo(401);
                    assertThat(refused.error().path("type").asString()).isEqualTo("authentication_error");
                }
            }
            assertThat(gateway.client.get("/v1/models").status()).isEqualTo(401);
            assertThat(gateway.client.get("/anything").status()).isEqualTo(401);
            assertThat(gateway.client.get("/health").status()).isEqualTo(200);
            assertThat(gateway.provider.requestCount()).isZero();

            Map.of("authorization", "bearer  " + Team.SECRET, "x-api-key", Team.SECRET, "x-turnout-key", Team.SECRET)
                    .forEach((header, value) -> assertThat(gateway.client
                                    .ask(OPENAI_CHAT, "small", false, header, value)
                                    .receipt()
                                    .key())
                            .isEqualTo("team"));
        }
    }

    @Test
    void aKeyHasItsRoutesAndEachShowsItsLevel() {
        try (TestGateway gateway = Team.start(home, Team.routes("routes = [\"auto\", \"free\", \"small\"]"))) {
            var models = gateway.client.get("/v1/models", MEMBER).json().path("data");

            assertThat(models.findValuesAsString("id")).containsExactly("auto", "free", "small");
            assertThat(models.findValuesAsString("usage_level")).containsExactly("top_tier", "free", "low");
            assertThat(Team.turn(gateway, "big").status()).isEqualTo(403);
        }
    }

    @Test
    void onlyAnAdminSeesAnothersReceiptsAndSessions() {
        try (TestGateway gateway = Team.start(home, Team.routes(""))) {
            String[] other = {
                "x-api-key", turnout(home, "keys", "create", "other").out().strip()
            };
            String receipt =
                    "/v1/receipts/" + Team.turn(gateway, "auto").receipt().id();
            gateway.awaitIdle();

            assertThat(gateway.client.get(receipt, other).status()).isEqualTo(404);
            assertThat(gateway.client.get(receipt, MEMBER).status()).isEqualTo(200);
            assertThat(gateway.client.get(receipt, ADMIN).status()).isEqualTo(200);
            assertThat(gateway.client.get("/api/oauth/account?key=team", other).status())
                    .isEqualTo(403);
            assertThat(gateway.client
                            .send("DELETE", "/v1/sessions/s", "", other)
                            .status())
                    .isEqualTo(404);
            assertThat(gateway.client
                            .send("DELETE", "/v1/sessions/s", "", MEMBER)
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void theFirstKeyClosesARunningGatewayAndRevokingItReopensNothing() {
        try (TestGateway gateway = Team.start(home, Team.WITHOUT_KEYS)) {
            assertThat(gateway.client.get("/v1/models").status()).isEqualTo(200);

            String secret = turnout(
                            home,
                            "keys",
                            "create",
                            "ci",
                            "--route",
                            "small",
                            "--allowance",
                            "Day=$5",
                            "--allowance",
                            "month=40:top_tier")
                    .out()
                    .strip();
            assertThat(gateway.client.get("/v1/models", "x-api-key", secret).status())
                    .isEqualTo(200);
            assertThat(turnout(home, "keys", "list").out())
                    .contains("ci    user  small   day $5.00, top_tier month $40.00  unlimited  created")
                    .doesNotContain(secret);
            assertThat(turnout(home, "keys", "create", "ci").err()).contains("is in use");

            assertThat(turnout(home, "keys", "revoke", "ci").exit()).isZero();
            while (gateway.client.get("/v1/models", "x-api-key", secret).status() != 401) {
                Thread.onSpinWait();
            }
            assertThat(gateway.client.get("/v1/models").status()).isEqualTo(401);
            assertThat(turnout(home, "keys", "list", "--json")
                            .json()
                            .at("/keys/0/revoked")
                            .isString())
                    .isTrue();
            assertThat(turnout(home, "keys", "revoke", secret).err())
                    .contains("no key")
                    .doesNotContain(secret);
        }
    }

    @Test
    void takingTheKeysOutOfTheFileReopensNothingEither() {
        try (TestGateway gateway = Team.start(home, Team.WITHOUT_KEYS)) {
            gateway.reload(Team.routes(""));
            assertThat(turnout(home, "keys", "revoke", "team").err()).contains("the routes file defines");
            gateway.reload(Team.WITHOUT_KEYS);
            assertThat(gateway.client.get("/v1/models", MEMBER).status()).isEqualTo(401);
        }
        try (TestGateway restarted = Team.start(home, Team.WITHOUT_KEYS)) {
            assertThat(restarted.client.get("/v1/models").status()).isEqualTo(401);
        }
    }

    @Test
    void theSettingsTokenChangesSettingsAndSpendsNothing() {
        String routes =
                Team.routes("allowances = [{ window = \"day\", usd = 1 }]").replace("admin = true", "");
        try (TestGateway gateway = Team.start(home, routes)) {
            String[] token = {
                "x-turnout-key", gateway.gateway.access().settingsToken().orElseThrow()
            };
            String grant = "{\"key\": \"team\", \"usd\": 2}";

            assertThat(gateway.client
                            .post("/api/billing/credits", grant, MEMBER)
                            .status())
                    .isEqualTo(403);
            assertThat(gateway.client.post("/api/billing/credits", grant, token).status())
                    .isEqualTo(200);
            assertThat(gateway.client.ask(OPENAI_CHAT, "small", false, token).status())
                    .isEqualTo(403);
        }
        try (TestGateway withAdmin = Team.start(home, Team.routes(""))) {
            assertThat(withAdmin.gateway.access().settingsToken()).isEmpty();
        }
    }

    @Test
    void theFlagBeatsTheVariableWhichBeatsTheFile() throws IOException {
        Files.writeString(home.resolve("routes.toml"), "store = \"file.db\"\n" + Team.WITHOUT_KEYS);
        Map<String, String> variable =
                Map.of("TURNOUT_STORE", home.resolve("variable.db").toString());

        turnout(
                home,
                variable,
                "keys",
                "list",
                "--store",
                home.resolve("flag.db").toString());
        assertThat(home.resolve("flag.db")).exists();
        assertThat(home.resolve("variable.db")).doesNotExist();
        turnout(home, variable, "keys", "list");
        assertThat(home.resolve("variable.db")).exists();
        assertThat(home.resolve("file.db")).doesNotExist();
        turnout(home, "keys", "list");
        assertThat(home.resolve("file.db")).exists();
        assertThat(home.resolve("turnout.db")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            allowance = [{ window = "day", usd = 1 }]                          | team-secret-0123456789  | allowances
            allowances = [{ window = "day", usd = 1, scop = "top_tier" }]      | team-secret-0123456789  | scope
            allowances = [{ window = "hour", usd = 1 }]                        | team-secret-0123456789  | window
            allowances = [{ window = "day", usd = -1 }]                        | team-secret-0123456789  | usd
            allowances = [{ window = "day", usd = 1 }, { window = "DAY", usd = 2 }] | team-secret-0123456789 | same window
            routes = ["smal"]                                                  | team-secret-0123456789  | small
            admin = false                                                      | admin-secret-0123456789 | same secret
            admin = false                                                      | sk-provider-0123456789  | provider's key
            """)
    void aFaultyKeyIsALoadErrorThatNamesIt(String terms, String secret, String complaint) throws IOException {
        Files.writeString(home.resolve("routes.toml"), Team.routes(terms).replace("BASE_URL", "http://127.0.0.1"));
        Map<String, String> environment = new HashMap<>(Team.ENVIRONMENT);
        environment.putAll(Map.of("TEAM_KEY", secret, "PROVIDER_KEY", TestGateway.PROVIDER_KEY));

        Team.Run run = turnout(home, environment, "serve", "--dry-run");

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).contains("routes.toml:", "keys.team", complaint).doesNotContain(secret);
    }
}
