package dev.turnout.acceptance.keys;

import static dev.turnout.acceptance.keys.Team.gauges;
import static dev.turnout.acceptance.keys.Team.message;
import static dev.turnout.acceptance.keys.Team.turn;
import static dev.turnout.acceptance.keys.Team.turnout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.turnout.gateway.TestClient.Response;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpstreamPlansTest {
    private static final String SWITCH = "/api/billing/keep-going-on-credits";
    private static final Map<String, String> PROVIDER = Map.of("PROVIDER_KEY", TestGateway.PROVIDER_KEY);

    private final long reset =
            Instant.now().plus(Duration.ofMinutes(51 * 60 + 30)).toEpochMilli();

    @TempDir
    Path home;

    private String planGauges(int all, int topTier) {
        return ("[{\"id\":\"burst\",\"scope\":\"all\",\"label\":\"Five hours\",\"used_bp\":%d,\"resets_at_ms\":%d},"
                        + "{\"id\":\"top_tier\",\"scope\":\"top_tier\",\"label\":\"Large\",\"used_bp\":%d,\"resets_at_ms\":%d}]")
                .formatted(all, reset, topTier, reset);
    }

    private FakeReply onPlan(FakeReply reply, int all, int topTier) {
        return reply.header("x-nous-credits-version", "1")
                .header("x-nous-credits-denominator-kind", "usage_window")
                .header("x-nous-credits-purchased-micros", "2500000")
                .header("x-nous-credits-window-gauges", planGauges(all, topTier));
    }

    private FakeReply refusal(int all, int topTier) {
        String body = "{\"status\":402,\"code\":\"usage_window_and_credits_exhausted\",\"message\":\"Window used up\"}";
        return onPlan(FakeReply.raw(402, "application/json", body), all, topTier);
    }

    @Test
    void aProvidersGaugesReachTheClientAndTheUsageCommand() {
        try (TestGateway gateway = Team.start(home, Team.WITHOUT_KEYS)) {
            assertThat(turn(gateway, "small").header("x-nous-credits-version")).isNull();
            assertThat(turnout(home, PROVIDER, "usage").out()).contains("no provider reports a plan");
            assertThat(gateway.client.get("/api/oauth/account").json().has("usage_window"))
                    .isFalse();
            gateway.provider.enqueue("weak-model", onPlan(FakeReply.text("ok"), 4200, 0));

            assertThat(gauges(turn(gateway, "small")).toString()).isEqualTo(planGauges(4200, 0));

            assertThat(turnout(home, PROVIDER, "usage").out())
                    .contains("Provider fake", "Five hours", "42% used  resets in 2d 3h", "Credit: $2.50");
            assertThat(gateway.client
                            .get("/api/oauth/account")
                            .json()
                            .at("/usage_window/gauges")
                            .toString())
                    .isEqualTo(planGauges(4200, 0));
        }
    }

    @Test
    void aProviders402IsExplainedAndNeitherRetriedNorFallenBackFrom() {
        String routes =
                Team.routes("allowances = [{ window = \"month\", usd = 9 }]").replace("max_retries = 0", "");
        try (TestGateway gateway = Team.start(home, routes)) {
            gateway.provider.enqueue("strong-model", refusal(100, 10_000), refusal(10_000, 0));

            Response topTier = turn(gateway, "big");
            Response all = turn(gateway, "big");

            assertThat(topTier.status()).isEqualTo(402);
            assertThat(topTier.error().path("code").asString()).isEqualTo("usage_window_and_credits_exhausted");
            assertThat(message(topTier))
                    .contains(
                            "plan at provider fake",
                            "\"Large\" is full",
                            "(in 2d 3h)",
                            "--keep-going on",
                            "Window used up")
                    .endsWith("You can use now: `small`, or `free`.");
            assertThat(message(all)).contains("\"Five hours\" is full").endsWith("You can use now: `free`.");
            assertThat(gauges(all).toString()).isEqualTo(planGauges(10_000, 0));
            assertThat(gateway.provider.requestCount()).isEqualTo(2);

            gateway.provider.enqueue("weak-model", onPlan(FakeReply.text("ok"), 0, 0));
            Response ours = turn(gateway, "small");
            assertThat(gauges(ours).findValuesAsString("id")).containsExactly("month");
            assertThat(ours.header("x-nous-credits-purchased-micros")).isEqualTo("0");
        }
    }

    @Test
    void theAccountIsReadAndTheSwitchSetAtTheProvider() throws IOException {
        List<String> switches = new CopyOnWriteArrayList<>();
        HttpServer portal = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        portal.createContext("/", exchange -> {
            if (exchange.getRequestMethod().equals("PATCH")) {
                switches.add(exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().getFirst("authorization") + " "
                        + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            }
            byte[] body = ("{\"usage_window\":{\"gauges\":" + planGauges(3000, 5000) + "}}").getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        portal.start();
        String routes = Team.WITHOUT_KEYS.replace(
                "max_retries = 0",
                "account_url = \"http://127.0.0.1:" + portal.getAddress().getPort() + "\"");
        try (TestGateway gateway = Team.start(home, routes)) {
            gateway.provider.enqueue("weak-model", onPlan(FakeReply.text("ok"), 4200, 100));
            turn(gateway, "small");
            assertThat(turnout(home, PROVIDER, "usage", "--json")
                            .json()
                            .at("/providers/0/gauges")
                            .toString())
                    .as("headers raise the account's gauges and never lower them")
                    .isEqualTo(planGauges(4200, 5000));

            String token = gateway.gateway.access().settingsToken().orElseThrow();
            assertThat(gateway.client
                            .send("PATCH", SWITCH, "{\"enabled\":true}")
                            .status())
                    .isEqualTo(403);
            assertThat(gateway.client
                            .send("PATCH", SWITCH, "{\"enabled\":true}", "x-api-key", token)
                            .status())
                    .isEqualTo(200);
            assertThat(turnout(home, PROVIDER, "usage", "--provider", "fake", "--keep-going", "off")
                            .exit())
                    .isZero();

            String call = SWITCH + " Bearer " + TestGateway.PROVIDER_KEY;
            assertThat(switches).containsExactly(call + " {\"enabled\":true}", call + " {\"enabled\":false}");
        } finally {
            portal.stop(0);
        }
    }

    @Test
    void aProviderWithoutASwitchSaysSo() {
        try (TestGateway gateway = Team.start(home, Team.routes(""))) {
            Response response =
                    gateway.client.send("PATCH", SWITCH, "{\"enabled\":true,\"provider\":\"fake\"}", Team.ADMIN);

            assertThat(response.status()).isEqualTo(502);
            assertThat(message(response)).contains("fake did not take the switch", "account_url");
        }
    }
}
