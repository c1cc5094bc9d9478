package dev.turnout.wire.internal;

/** A request or reply that is malformed, or that a format cannot express. The message names the place and remedy. */
public final class WireException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WireException(String message) {
        super(message);
    }

    public WireException(String message, Throwable cause) {
        super(message, cause);
    }
}
