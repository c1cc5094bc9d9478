package dev.turnout.gateway.internal.http;

import dev.turnout.wire.internal.reply.ClientError;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** The endpoints by method and path. A path may end in {@code /*}, which stands for one id. */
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

    public Endpoint find(Visit visit) throws Refusal {
        String path = visit.path();
        Map<String, Endpoint> methods =
                byPath.getOrDefault(path, byPath.get(path.substring(0, path.lastIndexOf('/') + 1) + "*"));
        if (methods == null) {
            return otherwise;
        }
        Endpoint endpoint = methods.get(visit.method());
        if (endpoint == null) {
            String allowed = String.join(", ", new TreeSet<>(methods.keySet()));
            throw new Refusal(
                    new ClientError(405, "invalid_request_error", "method_not_allowed", "use " + allowed + " here"),
                    Map.of("allow", allowed));
        }
        return endpoint;
    }

    /** The id that a path's {@code *} stands for. */
    public static String id(Visit visit) throws Refusal {
        try {
            return new QueryStringDecoder(visit.path().substring(visit.path().lastIndexOf('/') + 1)).path();
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid(400, "invalid_query", "the path is not properly percent-encoded");
        }
    }
}
