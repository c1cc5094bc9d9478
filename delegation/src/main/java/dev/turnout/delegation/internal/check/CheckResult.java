package dev.turnout.delegation.internal.check;

import dev.turnout.delegation.internal.tools.CommandResult;
import dev.turnout.wire.internal.Texts;
import org.jspecify.annotations.Nullable;

/**
 * How one run of a check ended.
 *
 * @param status null if it did not end by itself
 * @param output the end of what it printed
 */
public record CheckResult(String command, @Nullable Integer status, String output) {
    private static final int MOST_CHARS = 4000;

    static CheckResult of(String command, CommandResult exit) {
        String printed = exit.printed().strip();
        // A timeout is named in the first line.
        String cause = exit.code().isEmpty() ? printed.lines().findFirst().orElse("") + "\n" : "";
        String end = printed.length() <= MOST_CHARS ? printed : cause + Texts.end(printed, MOST_CHARS);
        return new CheckResult(
                command, exit.code().isPresent() ? Integer.valueOf(exit.code().getAsInt()) : null, end);
    }

    public boolean passed() {
        return status != null && status == 0;
    }

    /** Whether it gave no verdict. A shell exits with 126 or 127 for a program that it cannot start. */
    public boolean couldNotRun() {
        return status == null || status == 126 || status == 127;
    }

    /** Such as "failed with status 1". */
    public String ending() {
        return passed() ? "passed" : status == null ? "did not finish" : "failed with status " + status;
    }
}
