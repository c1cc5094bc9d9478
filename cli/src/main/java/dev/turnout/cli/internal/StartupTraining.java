package dev.turnout.cli.internal;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.util.List;
import java.util.Map;

/** Runs the help and the demo in one JVM, which the launcher watches to learn the classes that a start needs. */
public final class StartupTraining {
    private StartupTraining() {}

    public static void main(String[] arguments) {
        ProcessEnvironment none = new ProcessEnvironment(Map.of());
        Main.commandLine(none, List.of("--help")).execute("--help");
        System.exit(Main.commandLine(none).execute("demo"));
    }
}
