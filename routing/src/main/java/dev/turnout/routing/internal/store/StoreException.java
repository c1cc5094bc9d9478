package dev.turnout.routing.internal.store;

import org.jspecify.annotations.Nullable;

/** The store is down, full or too far behind. The message is fit for a client: it holds no address or password. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
