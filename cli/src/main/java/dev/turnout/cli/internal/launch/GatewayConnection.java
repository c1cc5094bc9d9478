package dev.turnout.cli.internal.launch;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** What a client must be told to reach one route of a running gateway. */
record GatewayConnection(String origin, String key, String route, int contextWindow) {
    static final String KEY_VARIABLE = "TURNOUT_KEY";

    /** Clients will not start without some key. */
    private static final String NO_KEY = "turnout";

    private static final String USUAL_ROUTE = "auto";
    static final int USUAL_WINDOW = 128_000;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Asks the gateway for its routes, so that a wrong address, key or route fails here and not inside the client. */
    static GatewayConnection find(String url, @Nullable String route, Map<String, String> environment)
            throws InterruptedException {
        String origin = url.strip().replaceFirst("(/v1)?/?$", "");
        String given = environment.getOrDefault(KEY_VARIABLE, "").strip();
        String key = given.isEmpty() ? NO_KEY : given;
        Map<String, JsonNode> routes = routes(origin, key);
        String chosen = route != null ? route : routes.size() == 1 ? String.join("", routes.keySet()) : USUAL_ROUTE;
        JsonNode entry = routes.get(chosen);
        if (entry == null) {
            throw new ConfigException("the gateway has no route `" + chosen + "`; choose with --route from: "
                    + String.join(", ", routes.keySet()));
        }
        return new GatewayConnection(
                origin, key, chosen, entry.path("context_length").intValue(USUAL_WINDOW));
    }

    @Override
    public String toString() {
        return "the route `" + route + "` at " + origin;
    }

    private static Map<String, JsonNode> routes(String origin, String key) throws InterruptedException {
        HttpResponse<String> response = get(request(origin, key), origin);
        if (response.statusCode() == 401) {
            throw new ConfigException("the gateway at " + origin + " wants a valid key; put one in " + KEY_VARIABLE);
        }
        Map<String, JsonNode> routes = new LinkedHashMap<>();
        try {
            Json.MAPPER
                    .readTree(response.body())
                    .path("data")
                    .forEach(entry -> routes.put(entry.path("id").asString(""), entry));
        } catch (JacksonException e) {
            // Some other server has the port, which is reported below.
        }
        if (routes.isEmpty()) {
            throw new ConfigException(origin + " lists no routes (HTTP " + response.statusCode()
                    + "); give the address that `turnout serve` printed with --url");
        }
        return routes;
    }

    private static HttpRequest request(String origin, String key) {
        if (!key.matches("[ -~]+")) {
            throw new ConfigException(KEY_VARIABLE + " holds a character that no key has; copy the key again");
        }
        try {
            return HttpRequest.newBuilder(URI.create(origin + "/v1/models"))
                    .header("authorization", "Bearer " + key)
                    .timeout(TIMEOUT)
                    .build();
        } catch (IllegalArgumentException e) {
            throw new ConfigException("--url must be a whole address, like http://127.0.0.1:4000");
        }
    }

    private static HttpResponse<String> get(HttpRequest request, String origin) throws InterruptedException {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return http.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new ConfigException("no gateway answers at " + origin + " ("
                    + e.getClass().getSimpleName() + "); run `turnout serve` first, or give its address with --url");
        }
    }
}
