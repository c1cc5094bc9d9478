package dev.turnout.cli.internal.doctor;

import java.util.Locale;

/** The result of one check. Its text says what was seen and, unless all is well, what to do. */
record DoctorFinding(Level level, String check, String text) {
    enum Level {
        OK,
        WARN,
        FAIL
    }

    String line() {
        String mark = level == Level.OK ? level.name().toLowerCase(Locale.ROOT) : level.name();
        return "  %-4s  %-9s  %s".formatted(mark, check, text);
    }
}
