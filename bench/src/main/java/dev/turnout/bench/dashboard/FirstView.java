package dev.turnout.bench.dashboard;

import dev.turnout.bench.report.MillionReceipts;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Times the dashboard over a million receipts in Chromium, from asking for a page until its figures are painted:
 * {@code STORE}. An empty store is filled first. Needs {@code chromedriver} on the PATH.
 */
public final class FirstView {
    private static final int LOADS = 5;
    private static final Pattern PORT = Pattern.compile("started successfully on port (\\d+)");
    private static final String PAINTED = """
            const [selector, done] = arguments;
            const look = () => document.querySelector(selector)
              ? setTimeout(() => done([Math.round(performance.now()), document.querySelector("#turns strong")?.innerText ?? ""]))
              : requestAnimationFrame(look);
            requestAnimationFrame(look);""";

    private FirstView() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        MillionReceipts.fillIfEmpty(arguments[0]);
        InstantSource clock =
                InstantSource.offset(InstantSource.system(), Duration.between(Instant.now(), MillionReceipts.END));
        Home home = new Home(Files.createTempDirectory("turnout-bench"), Map.of());
        RoutesConfig config =
                new AgentRuntime.Setup(home, null, null, home.folder(), false, clock, unused -> {}).config();
        Process driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (Ledger ledger = Ledger.open(arguments[0], clock);
                Gateway gateway = new Gateway(config, ledger, clock, ServerOptions.local(ClientTimeouts.DEFAULT));
                HttpClient http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build()) {
            gateway.addDashboard(home);
            URI origin = gateway.listenForDashboard();
            String session = startBrowser(driver, http);
            time(http, session, origin, "/ui?period=all", "#over-time canvas");
            time(http, session, origin, "/ui", "#over-time canvas");
            time(http, session, origin, "/ui?route=route-1&key=key-7", "#over-time canvas");
            time(http, session, origin, "/ui/sessions", ".stop");
            http.send(
                    HttpRequest.newBuilder(URI.create(session)).DELETE().build(),
                    HttpResponse.BodyHandlers.discarding());
        } finally {
            driver.descendants().forEach(ProcessHandle::destroy);
            driver.destroy();
            Files.delete(home.folder());
        }
    }

    private static void time(HttpClient http, String session, URI origin, String page, String selector)
            throws IOException, InterruptedException {
        List<Integer> millis = new ArrayList<>();
        String turns = "";
        for (int i = 0; i < LOADS; i++) {
            post(http, session + "/url", Map.of("url", "about:blank"));
            post(http, session + "/url", Map.of("url", origin + page));
            JsonNode painted =
                    post(http, session + "/execute/async", Map.of("script", PAINTED, "args", List.of(selector)));
            millis.add(painted.path(0).asInt());
            turns = painted.path(1).asString();
        }
        System.out.printf("%-30s %s ms  %s%n", page, millis, turns.isEmpty() ? "" : turns + " turns");
    }

    /** Returns the address of the driver's session. */
    private static String startBrowser(Process driver, HttpClient http) throws IOException, InterruptedException {
        String sessions = driver.inputReader()
                .lines()
                .map(PORT::matcher)
                .filter(Matcher::find)
                .findFirst()
                .map(port -> "http://127.0.0.1:" + port.group(1) + "/session")
                .orElseThrow();
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--window-size=1400,1000"));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        Map<String, ?> wanted = Map.of("alwaysMatch", Map.of("goog:chromeOptions", Map.of("args", flags)));
        return sessions + "/"
                + post(http, sessions, Map.of("capabilities", wanted))
                        .path("sessionId")
                        .asString();
    }

    private static JsonNode post(HttpClient http, String address, Map<String, ?> body)
            throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create(address))
                        .POST(HttpRequest.BodyPublishers.ofString(Json.MAPPER.writeValueAsString(body)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("chromedriver answered " + response.body());
        }
        return Json.MAPPER.readTree(response.body()).path("value");
    }
}
