package dev.turnout.cli.internal;

import dev.turnout.cli.internal.common.Surroundings;
import java.util.List;
import java.util.Map;

/** Runs the help and the demo in one JVM, which the launcher watches to learn the classes that a start needs. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) {
        Surroundings none = new Surroundings(Map.of());
        Main.commandLine(none, List.of("--help")).execute("--help");
        System.exit(Main.commandLine(none).execute("demo"));
    }
}
