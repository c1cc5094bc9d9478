package dev.turnout.gateway.internal.ui;

import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Something that the page asks. The answer is JSON that no cache may keep and no other site may embed. */
@FunctionalInterface
interface Question {
    Map<String, String> PRIVATE = Map.of(
            "cache-control", "no-store",
            "cross-origin-resource-policy", "same-origin",
            "x-content-type-options", "nosniff");

    JsonNode answer(Query query) throws Refusal;

    static Endpoint forAnyone(Question question) {
        return (visit, caller) -> {
            try {
                visit.send(200, PRIVATE, Json.MAPPER.writeValueAsBytes(question.answer(new Query(visit, caller))));
            } catch (ConfigException e) {
                throw Refusal.invalid(400, "invalid_config", String.valueOf(e.getMessage()));
            }
        };
    }

    static Endpoint forAdmins(Question question) {
        return Endpoint.forAdmins(forAnyone(question));
    }

    static Endpoint forSettings(Question question) {
        return forAnyone(query -> {
            Endpoint.requireSettings(query.caller());
            return question.answer(query);
        });
    }
}
