package dev.turnout.wire.internal;

/** A request that is well formed, but that one target cannot answer as it was meant. Another target may. */
public final class UnsupportedRequestException extends WireException {
    private static final long serialVersionUID = 1L;

    private final boolean tooLong;

    public UnsupportedRequestException(String message, boolean tooLong) {
        super(message);
        this.tooLong = tooLong;
    }

    /** Whether it is the prompt that does not fit. */
    public boolean tooLong() {
        return tooLong;
    }
}
