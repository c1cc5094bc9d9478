package dev.turnout.wire.internal;

/** A request or reply that is malformed, or that a format cannot express. The message names the place and remedy. */
public sealed class WireException extends RuntimeException permits UnsupportedRequestException {
    private static final long serialVersionUID = 1L;

    /** The top-level or nested field at fault, such as {@code messages[2].content}; empty if there is none. */
    private final String field;

    public WireException(String message) {
        this("", message);
    }

    public WireException(String field, String message) {
        super(message);
        this.field = field;
    }

    public String field() {
        return field;
    }

    public WireException(String message, Throwable cause) {
        super(message, cause);
        this.field = "";
    }
}
