package dev.turnout.delegation.backend;

/** One task cannot run as asked. The message, which the model reads, gives the reason and the remedy. */
public final class RefusedException extends Exception {
    private static final long serialVersionUID = 1L;

    public RefusedException(String reason) {
        super(reason, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
