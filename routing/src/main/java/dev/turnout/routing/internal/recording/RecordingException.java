package dev.turnout.routing.internal.recording;

/** A recording that cannot be used. The message names the place and the remedy. */
public final class RecordingException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RecordingException(String message) {
        super(message);
    }

    public RecordingException(String message, Throwable cause) {
        super(message, cause);
    }
}
