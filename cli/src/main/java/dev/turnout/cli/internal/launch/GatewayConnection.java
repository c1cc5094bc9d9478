package dev.turnout.cli.internal.launch;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * What a client must be told to reach one route of a running gateway.
 *
 * @param choices the names that its model picker offers: the route, then its cheapest and its strongest target if they differ
 * @param small the route for titles and the like
 * @param loginVendor the vendor to which the route passes the client's own login, or empty
 * @param launch tells this run's turns from those of others
 */
record GatewayConnection(
        String origin,
        String key,
        List<Choice> choices,
        String small,
        int contextWindow,
        String loginVendor,
        String launch) {
    static final String KEY_VARIABLE = "TURNOUT_KEY";
    static final String KEY_HEADER = "x-turnout-key";
    static final String LAUNCH_HEADER = "x-turnout-launch";
    static final int USUAL_WINDOW = 128_000;

    /** Clients will not start without some key. */
    private static final String NO_KEY = "turnout";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** A model's name at the gateway, and what a picker shows for it. */
    record Choice(String model, String title, String description) {}

    /** A connection that offers one model. */
    GatewayConnection(String origin, String key, String route, int contextWindow) {
        this(origin, key, List.of(new Choice(route, route, "Turnout")), route, contextWindow, "", "none");
    }

    String route() {
        return choices.getFirst().model();
    }

    /** Asks the gateway for its routes, so that a wrong address, key or route fails here and not inside the client. */
    static GatewayConnection find(String url, @Nullable String route, String givenKey) throws InterruptedException {
        String origin = url.strip().replaceFirst("(/v1)?/?$", "");
        String key = givenKey.isBlank() ? NO_KEY : givenKey.strip();
        Map<String, JsonNode> routes = routes(origin, key);
        List<String> own = routes.keySet().stream()
                .filter(id -> routes.size() == 1 || !id.equals("small"))
                .toList();
        String chosen = route != null ? route : own.size() == 1 ? own.getFirst() : "auto";
        JsonNode entry = routes.get(chosen);
        if (entry == null) {
            throw new ConfigException("the gateway has no route `" + chosen + "`; choose with --route from: "
                    + String.join(", ", routes.keySet()));
        }
        List<Choice> choices =
                new ArrayList<>(List.of(new Choice(chosen, chosen, "Turnout chooses the model for each turn")));
        JsonNode targets = entry.at("/turnout/targets");
        if (targets.size() > 1) {
            choices.add(forced(chosen, "cheap", targets.get(0)));
            choices.add(forced(chosen, "strong", targets.get(targets.size() - 1)));
        }
        return new GatewayConnection(
                origin,
                key,
                choices,
                routes.containsKey("small") ? "small" : chosen,
                entry.at("/turnout/context_window").intValue(USUAL_WINDOW),
                entry.at("/turnout/forwards_login_to").stringValue(""),
                UUID.randomUUID().toString());
    }

    /** What this run has used so far. */
    JsonNode progress(HttpClient http) throws IOException, InterruptedException {
        return Objects.requireNonNullElse(
                Json.parse(http.send(
                                request(origin + "/v1/launches/" + launch, key),
                                HttpResponse.BodyHandlers.ofByteArray())
                        .body()),
                MissingNode.getInstance());
    }

    @Override
    public String toString() {
        return "the route `" + route() + "` at " + origin;
    }

    private static Choice forced(String route, String title, JsonNode target) {
        return new Choice(
                route + ":" + target.path("name").asString(),
                title,
                "Always " + target.path("model").asString());
    }

    private static Map<String, JsonNode> routes(String origin, String key) throws InterruptedException {
        HttpResponse<byte[]> response;
        try (HttpClient http = newClient()) {
            response = http.send(request(origin + "/v1/models", key), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new ConfigException(
                    "no gateway answers at " + origin + " (" + e.getClass().getSimpleName()
                            + "); run `turnout serve` there, or leave out --url",
                    e);
        }
        if (response.statusCode() == 401) {
            throw new ConfigException("the gateway at " + origin + " wants a valid key; put one in " + KEY_VARIABLE);
        }
        Map<String, JsonNode> routes = new LinkedHashMap<>();
        Optional.ofNullable(Json.parse(response.body()))
                .ifPresent(list -> list.path("data")
                        .forEach(entry -> routes.put(entry.path("id").asString(""), entry)));
        if (routes.isEmpty()) {
            throw new ConfigException(origin + " lists no routes (HTTP " + response.statusCode()
                    + "); give the address that `turnout serve` printed with --url");
        }
        return routes;
    }

    static HttpClient newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private static HttpRequest request(String address, String key) {
        if (!key.matches("[ -~]+")) {
            throw new ConfigException(KEY_VARIABLE + " holds a character that no key has; copy the key again");
        }
        try {
            return HttpRequest.newBuilder(URI.create(address))
                    .header("authorization", "Bearer " + key)
                    .timeout(TIMEOUT)
                    .build();
        } catch (IllegalArgumentException e) {
            throw new ConfigException("--url must be a whole address, like http://127.0.0.1:4000");
        }
    }
}
