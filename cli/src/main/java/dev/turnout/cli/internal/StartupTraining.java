package dev.turnout.cli.internal;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.demo.Rehearsal;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Runs the help, the demo and some turns in one JVM, which records the classes that a start needs and what to compile. */
public final class StartupTraining {
    private static final int TURNS = 30;

    private StartupTraining() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        ProcessEnvironment none = new ProcessEnvironment(Map.of());
        Main.commandLine(none, List.of("--help")).execute("--help");
        Rehearsal.run(TURNS);
        System.exit(Main.commandLine(none).execute("demo"));
    }
}
