package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.route.Ladder;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What {@code turnout run} sets for its one task, beyond what a call of the tool can say.
 *
 * @param ladder in place of that of the settings
 * @param agent null for Turnout's own
 * @param testFirstIfPassing whether a test is written first when the check passes on the untouched files
 */
public record RunOptions(
        @Nullable BigDecimal maxUsd,
        @Nullable Ladder ladder,
        @Nullable ExternalAgent agent,
        boolean testFirstIfPassing) {
    public static final RunOptions NONE = new RunOptions(null, null, null, false);
}
