package dev.turnout.routing.internal.price;

/** A request's cost has no known bound. The message continues a sentence that begins with the target's name. */
public final class UnpricedException extends Exception {
    private static final long serialVersionUID = 1;

    UnpricedException(String message) {
        super(message, null, false, false);
    }
}
