package dev.turnout.lab.internal.replay;

/** The route needs something that this recording does not hold. The message completes "it was not replayed:". */
final class UnsupportedReplayException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnsupportedReplayException(String reason) {
        super(reason, null, false, false);
    }
}
