package dev.turnout.lab.internal.eval;

import dev.turnout.wire.internal.Digest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How tasks are run and scored, where they do not say so themselves.
 *
 * @param tools whether our own agent gets its file tools and terminal
 * @param seconds the time for one run, and again for its check
 */
public record TaskDefaults(
        @Nullable String command, @Nullable String check, boolean tools, int maxTurns, int seconds) {
    /** Runs that were made under another digest are not reused. */
    String digest(String task, @Nullable String usedCommand, @Nullable String usedCheck) {
        return Digest.of(
                task,
                usedCommand == null ? tools + " " + maxTurns : usedCommand,
                Objects.requireNonNullElse(usedCheck, ""));
    }
}
