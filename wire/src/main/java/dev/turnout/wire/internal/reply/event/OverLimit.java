package dev.turnout.wire.internal.reply.event;

/** A reply is larger than Turnout carries. The message names the limit. */
public final class OverLimit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public OverLimit(String what, long bytes) {
        this(what + " is larger than " + (bytes >> 20) + " MiB");
    }

    public OverLimit(String message) {
        super(message);
    }
}
