package dev.turnout.gateway.internal.ui;

import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Something that the page asks. The answer is JSON that no cache may keep and no other site may embed. */
@FunctionalInterface
interface PageEndpoint {
    Map<String, String> PRIVATE = Map.of(
            "cache-control", "no-store",
            "cross-origin-resource-policy", "same-origin",
            "x-content-type-options", "nosniff");

    JsonNode answer(RequestParameters query) throws ApiException;

    static Endpoint forAnyone(PageEndpoint question) {
        return (exchange, caller) -> {
            try {
                exchange.send(
                        200,
                        PRIVATE,
                        Json.MAPPER.writeValueAsBytes(question.answer(new RequestParameters(exchange, caller))));
            } catch (ConfigException e) {
                throw ApiException.invalid(400, "invalid_config", String.valueOf(e.getMessage()));
            }
        };
    }

    static Endpoint forAdmins(PageEndpoint question) {
        return Endpoint.forAdmins(forAnyone(question));
    }

    /** The endpoint must show a caller who is no admin nothing but their own: see {@link RequestParameters#key}. */
    static Endpoint forOwners(PageEndpoint question) {
        return Endpoint.forOwners(forAnyone(question));
    }

    static Endpoint forSettings(PageEndpoint question) {
        return forAnyone(query -> {
            Endpoint.requireSettings(query.caller());
            return question.answer(query);
        });
    }
}
