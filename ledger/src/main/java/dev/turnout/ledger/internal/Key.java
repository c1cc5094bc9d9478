package dev.turnout.ledger.internal;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the holder of a key may do. Spend, credit, sessions and receipts belong to the name, so a key that replaces
 * another of its name carries on from it.
 *
 * @param routes the ids of the routes that it may use, or null for all
 * @param requestsPerMinute the most requests in any 60 seconds, or null for no limit
 * @param maxConcurrent the most requests that may run at once, or null for no limit
 */
public record Key(
        String name,
        boolean admin,
        @Nullable List<String> routes,
        List<Allowance> allowances,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer requestsPerMinute,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer maxConcurrent) {
    /** The highest value of either rate limit. */
    public static final int MAX_RATE_LIMIT = 1_000_000;

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@+ -]{0,99}(?<! )");

    /** @throws IllegalArgumentException with a message for the user */
    public Key {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a key's name takes up to 100 letters, digits, spaces and _ . @ + -, and starts with a letter or digit");
        }
        if (allowances.stream().map(Allowance::name).distinct().count() < allowances.size()) {
            throw new IllegalArgumentException("two allowances have the same window and scope; keep one");
        }
        routes = routes == null ? null : List.copyOf(routes);
        allowances = List.copyOf(allowances);
    }

    /** A key without rate limits. */
    public Key(String name, boolean admin, @Nullable List<String> routes, List<Allowance> allowances) {
        this(name, admin, routes, allowances, null, null);
    }

    public boolean rateLimited() {
        return requestsPerMinute != null || maxConcurrent != null;
    }

    public boolean mayUse(String route) {
        return routes == null || routes.contains(route);
    }

    /** Whether it has an allowance. */
    public boolean limited() {
        return !allowances.isEmpty();
    }

    /** Its terms as users are shown them. */
    public ObjectNode json() {
        ObjectNode json = Json.object().put("name", name).put("admin", admin).putPOJO("routes", routes);
        ArrayNode list = json.putArray("allowances");
        allowances.forEach(allowance -> list.addObject()
                .put("window", allowance.window().word())
                .put("scope", allowance.scope().word())
                .put("usd", allowance.usd()));
        return json.put("requests_per_minute", requestsPerMinute).put("max_concurrent", maxConcurrent);
    }
}
