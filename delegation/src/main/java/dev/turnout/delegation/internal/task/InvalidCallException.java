package dev.turnout.delegation.internal.task;

/** Why a call does nothing at all. The message names the place and the remedy. */
public final class InvalidCallException extends Exception {
    private static final long serialVersionUID = 1L;

    public InvalidCallException(String message) {
        super(message, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
