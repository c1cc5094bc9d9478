package dev.turnout.testkit;

import org.jspecify.annotations.Nullable;

/** The provider turns a request down by itself, without a script telling it to. */
final class RuleViolation extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient FakeError error;

    RuleViolation(int status, String message, @Nullable String code) {
        super(message, null, false, false);
        this.error = new FakeError(status, message, code);
    }

    /** A 400, unless the rule holds. */
    static void unless(boolean holds, String message) {
        if (!holds) {
            throw new RuleViolation(400, message, null);
        }
    }
}
