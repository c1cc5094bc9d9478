package dev.turnout.gateway.internal.turn;

import dev.turnout.routing.CallException;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.reply.ReplyWriter;
import java.util.Map;
import java.util.Set;

/** Words a failed call for a client. */
final class ClientErrors {
    private static final Set<String> BAD_REQUESTS = Set.of(
            "invalid_body", "invalid_request_error", "unsupported_capability", "responses_auxiliary_unsupported");

    private static final Map<Integer, String> LIMIT_TYPES =
            Map.of(402, "billing_error", 403, "permission_error", 429, "rate_limit_error", 503, "server_error");

    private ClientErrors() {}

    static ClientError forClient(CallException failure, Format format) {
        return switch (failure.kind()) {
            case OVERFLOW -> ReplyWriter.overflow(format, failure.getMessage());
            // A client that is still there to read this did not cancel the call itself.
            case CANCELLED ->
                new ClientError(503, "server_error", "shutting_down", "the gateway is shutting down; try again");
            default -> new ClientError(failure.status(), type(failure), failure.code(), failure.getMessage());
        };
    }

    private static String type(CallException failure) {
        if (failure.kind() == CallException.Kind.LIMIT) {
            return LIMIT_TYPES.getOrDefault(failure.status(), "upstream_error");
        }
        if (failure.code().equals("server_error") && failure.kind() == CallException.Kind.REJECTED) {
            return "server_error";
        }
        return BAD_REQUESTS.contains(failure.code()) ? "invalid_request_error" : "upstream_error";
    }
}
