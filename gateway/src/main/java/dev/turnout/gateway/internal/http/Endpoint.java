package dev.turnout.gateway.internal.http;

/** Answers one kind of request, in blocking code. */
@FunctionalInterface
public interface Endpoint {
    void handle(HttpExchange exchange, Caller caller) throws ApiException;

    /** This endpoint for those who may see everyone's traffic. */
    static Endpoint forAdmins(Endpoint endpoint) {
        return (exchange, caller) -> {
            if (!caller.admin()) {
                throw ApiException.forbidden(
                        "admin_only",
                        "this needs an admin's key or, on a gateway without keys, a caller on its machine");
            }
            endpoint.handle(exchange, caller);
        };
    }

    /** Refuses all but an admin's key and the settings token, even on loopback. */
    static void requireSettings(Caller caller) throws ApiException {
        if (!caller.mayChangeSettings()) {
            throw ApiException.forbidden(
                    "admin_only", "this needs an admin's key, or the settings token that `turnout serve` printed");
        }
    }

    /** This endpoint for those who may see their own traffic. */
    static Endpoint forOwners(Endpoint endpoint) {
        return (exchange, caller) -> (caller.seesOwn() ? endpoint : forAdmins(endpoint)).handle(exchange, caller);
    }
}
