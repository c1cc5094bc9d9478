package dev.turnout.gateway.internal.http;

import dev.turnout.engine.internal.call.SpendingLimit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Someone who got in, and what they may do. */
public interface Caller {
    /** The name of their key, or null on a gateway without keys. */
    @Nullable
    String name();

    /** Whether they may see everyone's receipts, sessions and statistics. */
    boolean admin();

    /** Whether they may see their own receipts and sessions. */
    boolean seesOwn();

    /** Whether they showed an admin's key or the settings token. */
    boolean mayChangeSettings();

    default boolean mayUse(String routeId) {
        return true;
    }

    /** Whether they may use the raw proxy, whose calls cannot be priced. */
    default boolean mayProxy() {
        return true;
    }

    default SpendingLimit spending() {
        return SpendingLimit.UNLIMITED;
    }

    /** The request's headers without the key that let them in, which must never go upstream. */
    default Map<String, String> withoutOwnKey(Map<String, String> headers) {
        return headers;
    }

    /** Headers for a turn's response. Called on the turn's thread, which may block. */
    default Map<String, String> responseHeaders() {
        return Map.of();
    }
}
