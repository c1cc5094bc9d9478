package dev.turnout.gateway.internal.http;

import dev.turnout.wire.internal.error.ClientError;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The endpoints by method and path. A path's last segment, or the one before, may be {@code *} for an id. */
public final class Endpoints {
    private final Map<String, Map<String, Endpoint>> byPath = new HashMap<>();
    private final Endpoint otherwise;

    public Endpoints(Endpoint otherwise) {
        this.otherwise = otherwise;
    }

    public Endpoints add(String method, String path, Endpoint endpoint) {
        byPath.computeIfAbsent(path, unused -> new HashMap<>()).put(method, endpoint);
        return this;
    }

    public Endpoint find(HttpExchange exchange) throws ApiException {
        Map<String, Endpoint> methods = at(exchange.path());
        if (methods == null) {
            return otherwise;
        }
        Endpoint endpoint = methods.get(exchange.method());
        if (endpoint == null) {
            String allowed = String.join(", ", new TreeSet<>(methods.keySet()));
            throw new ApiException(
                    new ClientError(405, "invalid_request_error", "method_not_allowed", "use " + allowed + " here"),
                    Map.of("allow", allowed));
        }
        return endpoint;
    }

    /** The id that a path's {@code *} stands for. */
    public static String id(HttpExchange exchange) throws ApiException {
        return id(exchange, "");
    }

    /** The same, where a suffix follows the {@code *}. */
    public static String id(HttpExchange exchange, String suffix) throws ApiException {
        String path = exchange.path().substring(0, exchange.path().length() - suffix.length());
        try {
            return new QueryStringDecoder(path.substring(path.lastIndexOf('/') + 1)).path();
        } catch (IllegalArgumentException e) {
            throw ApiException.invalid(400, "invalid_query", "the path is not properly percent-encoded");
        }
    }

    private @Nullable Map<String, Endpoint> at(String path) {
        Map<String, Endpoint> exact = byPath.get(path);
        if (exact != null) {
            return exact;
        }
        int last = Math.max(0, path.lastIndexOf('/'));
        return byPath.getOrDefault(
                wildcard(path), byPath.get(wildcard(path.substring(0, last)) + path.substring(last)));
    }

    private static String wildcard(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1) + "*";
    }
}
