package dev.turnout.gateway.internal.http;

import dev.turnout.engine.internal.http.MemoryBudget;
import dev.turnout.engine.internal.http.OutOfBudgetException;
import dev.turnout.wire.internal.error.ClientError;
import java.util.Map;

/** An error for the client, which it gets in its own format. */
public final class ApiException extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient ClientError error;
    private final Map<String, String> headers;

    public ApiException(ClientError error, Map<String, String> headers) {
        super(error.message(), null, false, false);
        this.error = error;
        this.headers = Map.copyOf(headers);
    }

    public ApiException(int status, String type, String code, String message) {
        this(new ClientError(status, type, code, message), Map.of());
    }

    public static ApiException invalid(int status, String code, String message) {
        return new ApiException(status, "invalid_request_error", code, message);
    }

    public static ApiException of(OutOfBudgetException refused) {
        String message = String.valueOf(refused.getMessage());
        return refused.tooLarge()
                ? invalid(413, "invalid_body", message)
                : new ApiException(
                        new ClientError(503, "server_error", MemoryBudget.ERROR_CODE, message),
                        MemoryBudget.RETRY_AFTER);
    }

    public static ApiException forbidden(String code, String message) {
        return new ApiException(403, "permission_error", code, message);
    }

    public static ApiException notFound(String code, String message) {
        return new ApiException(404, "not_found", code, message);
    }

    public ClientError error() {
        return error;
    }

    public Map<String, String> headers() {
        return headers;
    }
}
