package dev.turnout.wire.internal.reply.codec;

/** A reply is larger than Turnout carries. The message names the limit. */
public final class TooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public TooLargeException(String what, long bytes) {
        this(what + " is larger than " + (bytes >> 20) + " MiB");
    }

    public TooLargeException(String message) {
        super(message);
    }
}
