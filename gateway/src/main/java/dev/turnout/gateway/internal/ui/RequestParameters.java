package dev.turnout.gateway.internal.ui;

import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.wire.internal.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a request's parameters and body, or refuses it with the remedy. */
record RequestParameters(HttpExchange exchange, Caller caller) {
    private static final int LARGEST_BODY = 256 * 1024;
    private static final Map<String, Duration> PERIODS = Map.of(
            "1h", Duration.ofHours(1),
            "24h", Duration.ofDays(1),
            "7d", Duration.ofDays(7),
            "30d", Duration.ofDays(30));

    /** Null when it is absent or empty. */
    @Nullable
    String optional(String name) throws ApiException {
        String value = exchange.parameter(name);
        return value == null || value.isEmpty() ? null : value;
    }

    String required(String name) throws ApiException {
        return Optional.ofNullable(optional(name)).orElseThrow(() -> invalid("give the parameter `" + name + "`"));
    }

    int count(String name, int otherwise, int most) throws ApiException {
        String value = Objects.requireNonNullElse(optional(name), String.valueOf(otherwise));
        if (!value.matches("[1-9]\\d{0,8}") || Integer.parseInt(value) > most) {
            throw invalid("`" + name + "` takes a whole number from 1 to " + most);
        }
        return Integer.parseInt(value);
    }

    /** The receipts that {@code period}, {@code route} and {@code key} select. */
    Totals.Scope scope(Instant now) throws ApiException {
        String period = Objects.requireNonNullElse(optional("period"), "all");
        Duration length = PERIODS.get(period);
        if (length == null && !period.equals("all")) {
            throw invalid("`period` takes 1h, 24h, 7d, 30d or all");
        }
        return new Totals.Scope(length == null ? null : now.minus(length), null, optional("route"), optional("key"));
    }

    /** A JSON object with no fields but these. */
    JsonNode body(List<String> fields) throws ApiException {
        byte[] bytes = exchange.jsonBody();
        if (bytes.length > LARGEST_BODY) {
            throw ApiException.invalid(413, "invalid_body", "the body is larger than 256 KiB; send less");
        }
        try {
            return only(fields, Json.MAPPER.readTree(bytes));
        } catch (JacksonException | NumberFormatException notJson) {
            throw invalidBody("the body is not JSON; send an object with the fields " + String.join(", ", fields));
        }
    }

    static JsonNode only(List<String> fields, JsonNode object) throws ApiException {
        if (!object.isObject() || !fields.containsAll(object.propertyNames())) {
            throw invalidBody("send a JSON object with no fields but " + String.join(", ", fields));
        }
        return object;
    }

    static String text(JsonNode body, String field) throws ApiException {
        return body.path(field)
                .stringValueOpt()
                .filter(text -> !text.isBlank())
                .orElseThrow(() -> invalidBody("`" + field + "` must be text that is not blank"));
    }

    static @Nullable String textOrNull(JsonNode body, String field) throws ApiException {
        return body.hasNonNull(field) ? text(body, field) : null;
    }

    static ApiException invalidBody(String message) {
        return ApiException.invalid(400, "invalid_body", message);
    }

    private static ApiException invalid(String message) {
        return ApiException.invalid(400, "invalid_query", message);
    }
}
