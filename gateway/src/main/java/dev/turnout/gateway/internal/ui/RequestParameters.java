package dev.turnout.gateway.internal.ui;

import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.lab.internal.report.Grouping;
import dev.turnout.lab.internal.report.TypedTime;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.wire.internal.Json;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a request's parameters and body, or refuses it with the remedy. */
record RequestParameters(HttpExchange exchange, Caller caller) {
    private static final int LARGEST_BODY = 256 * 1024;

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

    /** The receipts that {@code since}, {@code until}, {@code route} and {@code key} select. */
    Totals.Scope scope(ZonedDateTime now) throws ApiException {
        Instant from = time("since", 0, now);
        Instant until = time("until", 1, now);
        if (from != null && until != null && !from.isBefore(until)) {
            throw invalid("the period ends before it starts; swap its dates");
        }
        return new Totals.Scope(from, until, optional("route"), key());
    }

    ReceiptFilter filter(ZonedDateTime now) throws ApiException {
        Totals.Scope scope = scope(now);
        return ReceiptFilter.ALL
                .between(scope.from(), scope.until())
                .withRoute(scope.route())
                .withKey(scope.key());
    }

    /** Whose traffic to show. A caller who is no admin is shown their own, whatever they ask for. Empty means none's. */
    @Nullable
    String key() throws ApiException {
        if (!caller.admin()) {
            return Objects.requireNonNull(caller.name());
        }
        return Grouping.NO_KEY.equals(optional("key")) ? "" : optional("key");
    }

    /** The constant that a parameter names, in any letter case. */
    <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) throws ApiException {
        String word = optional(name);
        List<E> all = List.of(type.getEnumConstants());
        return word == null
                ? null
                : all.stream()
                        .filter(each -> each.name().equalsIgnoreCase(word))
                        .findFirst()
                        .orElseThrow(() -> invalid(
                                "`" + name + "` takes one of " + all.toString().toLowerCase(Locale.ROOT)));
    }

    private @Nullable Instant time(String name, int daysLater, ZonedDateTime now) throws ApiException {
        String typed = optional(name);
        return typed == null
                ? null
                : TypedTime.parse("`" + name + "`", typed, daysLater, now.getZone(), now.toInstant());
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
