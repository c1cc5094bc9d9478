package dev.turnout.testkit;

import org.jspecify.annotations.Nullable;

/** The provider turns a request down by itself, without a script telling it to. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient FakeError error;

    Refusal(int status, String message, @Nullable String code) {
        super(message, null, false, false);
        this.error = new FakeError(status, message, code);
    }

    /** A 400, unless the rule holds. */
    static void unless(boolean holds, String message) {
        if (!holds) {
            throw new Refusal(400, message, null);
        }
    }
}
