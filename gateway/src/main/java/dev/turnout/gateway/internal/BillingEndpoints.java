package dev.turnout.gateway.internal;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.allowance.Gauges;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.gateway.internal.http.KeyCaller;
import dev.turnout.ledger.internal.Accounts;
import dev.turnout.ledger.internal.Key;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A key's gauges, credit and keep-going switch, and those of providers' plans. */
record BillingEndpoints(Engine engine) {
    /** A caller without an allowance of their own is shown the one upstream plan, if there is just one. */
    void account(HttpExchange exchange, Caller caller) throws ApiException {
        String named = exchange.parameter("key");
        if (named != null && !named.equals(caller.name()) && !caller.admin()) {
            throw ApiException.forbidden("admin_only", "only an admin's key may look at another key");
        }
        Key key = named == null ? ownKey(caller) : key(named);
        List<UpstreamPlans.Plan> upstream = caller.admin() ? plans().all(engine.config()) : List.of();
        ObjectNode account = Json.object();
        account.putObject("user").put("id", key == null ? null : key.name());
        account.putNull("organisation");
        account.putObject("subscription").put("plan", key != null && key.limited() ? "allowance" : "unlimited");
        account.putObject("paid_service_access").put("allowed", true);
        if (key != null && key.limited()) {
            String session = ClientIdentity.of(exchange.headers()::get).session();
            account.setAll(Gauges.window(accounts().standing(key, session)).account());
        } else if (upstream.size() == 1) {
            account.setAll(upstream.getFirst().window().account());
        }
        if (!upstream.isEmpty()) {
            account.putArray("upstream_plans")
                    .addAll(upstream.stream().map(UpstreamPlans.Plan::json).toList());
        }
        exchange.json(account);
    }

    /** Sets the switch of the plan that {@link #account} shows, unless the body names a key or a provider. */
    void keepGoing(HttpExchange exchange, Caller caller) throws ApiException {
        JsonNode body = body(exchange, List.of("enabled", "key", "provider"));
        if (!body.path("enabled").isBoolean() || (body.has("key") && body.has("provider"))) {
            throw invalid(
                    "send {\"enabled\": true} or {\"enabled\": false}, with at most one of \"key\" and \"provider\"");
        }
        boolean enabled = body.path("enabled").booleanValue();
        Key own = ownKey(caller);
        String named = body.has("key") ? text(body, "key") : null;
        if (own != null && own.limited() && !body.has("provider") && (named == null || named.equals(own.name()))) {
            accounts().keepGoing(own, enabled);
        } else {
            Endpoint.requireSettings(caller);
            if (named != null) {
                accounts().keepGoing(limited(named), enabled);
            } else {
                switchUpstream(body.has("provider") ? text(body, "provider") : onlyPlan(), enabled);
            }
        }
        exchange.json(Json.object().put("enabled", enabled).put("keep_going_on_credits", enabled));
    }

    void grantCredit(HttpExchange exchange, Caller caller) throws ApiException {
        Endpoint.requireSettings(caller);
        JsonNode body = body(exchange, List.of("key", "usd"));
        Key key = limited(text(body, "key"));
        BigDecimal usd = Dollars.parse(body.path("usd").asString(""))
                .orElseThrow(() -> invalid("\"usd\" must be " + Dollars.FORM));
        accounts().grantCredit(key, usd);
        exchange.json(Json.object()
                .put("key", key.name())
                .put("credit_usd", accounts().standing(key, null).credit().left()));
    }

    private void switchUpstream(String name, boolean enabled) throws ApiException {
        RoutesConfig config = engine.config();
        Provider provider = config.clients().get(name);
        if (provider == null) {
            throw ApiException.notFound(
                    "provider_not_found",
                    "there is no such provider; "
                            + Suggestions.remedy(name, config.clients().keySet()));
        }
        try {
            plans().keepGoing(provider, enabled, config);
        } catch (CallException e) {
            throw new ApiException(e.status(), e.code(), e.code(), e.getMessage());
        }
    }

    private String onlyPlan() throws ApiException {
        List<String> providers = plans().all(engine.config()).stream()
                .map(UpstreamPlans.Plan::provider)
                .distinct()
                .toList();
        if (providers.size() != 1) {
            throw invalid("you have no allowance of your own, so name a \"key\" or a \"provider\"");
        }
        return providers.getFirst();
    }

    private Key limited(String name) throws ApiException {
        Key key = key(name);
        if (!key.limited()) {
            throw invalid("the key " + name + " has no allowance, so it needs no credit");
        }
        return key;
    }

    private Key key(String name) throws ApiException {
        return engine.config()
                .accounting()
                .key(name, engine.ledger())
                .orElseThrow(() ->
                        ApiException.notFound("key_not_found", "there is no such key; `turnout keys list` names them"));
    }

    private static @Nullable Key ownKey(Caller caller) {
        return caller instanceof KeyCaller holder ? holder.key() : null;
    }

    private static JsonNode body(HttpExchange exchange, List<String> fields) throws ApiException {
        try {
            JsonNode body = Json.MAPPER.readTree(exchange.jsonBody());
            if (body.isObject() && fields.containsAll(body.propertyNames())) {
                return body;
            }
        } catch (JacksonException | NumberFormatException notJson) {
            // The same advice serves.
        }
        throw invalid("send a JSON object with no fields but " + String.join(", ", fields));
    }

    private static String text(JsonNode body, String field) throws ApiException {
        return body.path(field).stringValueOpt().orElseThrow(() -> invalid("\"" + field + "\" must be a name"));
    }

    private static ApiException invalid(String message) {
        return ApiException.invalid(400, "invalid_body", message);
    }

    private Accounts accounts() {
        return engine.ledger().accounts();
    }

    private UpstreamPlans plans() {
        return engine.providers().plans();
    }
}
