package dev.turnout.gateway.internal.ui;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.ledger.internal.Allowance;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Window;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code turnout keys} does. A key of the routes file is listed, and can be changed only there. */
record KeyEndpoints(Engine engine) {
    private static final List<String> TERMS =
            List.of("name", "admin", "routes", "allowances", "requests_per_minute", "max_concurrent");

    JsonNode list(RequestParameters query) {
        LedgerConfig accounting = engine.config().accounting();
        ObjectNode answer = Json.object()
                .putPOJO("routes", accounting.routeIds())
                .put("first", !engine.ledger().keys().everExisted());
        ArrayNode keys = answer.putArray("keys");
        for (Key key : accounting.allKeys(engine.ledger())) {
            keys.add(key.json()
                    .put("in_file", accounting.keys().contains(key))
                    .put(
                            "credit_usd",
                            key.limited()
                                    ? engine.ledger()
                                            .accounts()
                                            .standing(key, null)
                                            .credit()
                                            .left()
                                    : null));
        }
        return answer;
    }

    JsonNode create(RequestParameters query) throws ApiException {
        Key key = read(query.body(TERMS));
        return Json.object()
                .put(
                        "secret",
                        engine.ledger()
                                .keys()
                                .create(key)
                                .orElseThrow(() -> ApiException.invalid(
                                        409,
                                        "key_exists",
                                        "a key of that name is in use; change it, or choose another name")));
    }

    JsonNode update(RequestParameters query) throws ApiException {
        Key key = read(query.body(TERMS));
        return engine.ledger()
                .keys()
                .update(key.name(), old -> key)
                .orElseThrow(KeyEndpoints::missing)
                .json();
    }

    JsonNode revoke(RequestParameters query) throws ApiException {
        if (!engine.ledger().keys().revoke(name(query.body(List.of("name"))))) {
            throw missing();
        }
        return Json.object();
    }

    private Key read(JsonNode terms) throws ApiException {
        List<Allowance> allowances = new ArrayList<>();
        try {
            for (JsonNode each : terms.path("allowances")) {
                BigDecimal usd = Dollars.parse(each.path("usd").asString(""))
                        .orElseThrow(() -> RequestParameters.invalidBody("an allowance must be " + Dollars.FORM));
                allowances.add(new Allowance(
                        Window.valueOf(RequestParameters.text(each, "window").toUpperCase(Locale.ROOT)),
                        Allowance.Scope.valueOf(
                                RequestParameters.text(each, "scope").toUpperCase(Locale.ROOT)),
                        usd));
            }
            return new Key(
                    name(terms),
                    terms.path("admin").booleanValue(false),
                    routes(terms),
                    allowances,
                    rateLimit(terms, "requests_per_minute"),
                    rateLimit(terms, "max_concurrent"));
        } catch (IllegalArgumentException e) {
            throw RequestParameters.invalidBody(String.valueOf(e.getMessage()));
        }
    }

    private String name(JsonNode terms) throws ApiException {
        String name = RequestParameters.text(terms, "name").strip();
        if (engine.config().accounting().keys().stream()
                .anyMatch(key -> key.name().equals(name))) {
            throw ApiException.invalid(
                    409, "key_exists", "the routes file defines a key of that name; change it there");
        }
        return name;
    }

    private static @Nullable List<String> routes(JsonNode terms) throws ApiException {
        List<String> routes = terms.path("routes")
                .valueStream()
                .map(route -> route.asString(""))
                .toList();
        if (terms.hasNonNull("routes") && routes.isEmpty()) {
            throw RequestParameters.invalidBody("choose at least one route, or all of them");
        }
        return routes.isEmpty() ? null : routes;
    }

    private static @Nullable Integer rateLimit(JsonNode terms, String field) throws ApiException {
        int limit = terms.path(field).intValue(0);
        if (terms.hasNonNull(field) && (limit < 1 || limit > Key.MAX_RATE_LIMIT)) {
            throw RequestParameters.invalidBody("`" + field + "` takes a whole number from 1 to " + Key.MAX_RATE_LIMIT);
        }
        return limit == 0 ? null : limit;
    }

    private static ApiException missing() {
        return ApiException.notFound("key_not_found", "no key of that name is in use; reload the page");
    }
}
