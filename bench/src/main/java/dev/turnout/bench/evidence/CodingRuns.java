package dev.turnout.bench.evidence;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Prints the tables of {@code docs/evidence.md} that come from runs of coding agents. */
public final class CodingRuns {
    private static final String GEMINI = "gemini-3-pro-mini-swe";
    private static final List<String> STRONG = List.of("claude-opus-4-8", "claude-fable-5");

    private CodingRuns() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 1 || !Files.isDirectory(Path.of(arguments[0]))) {
            System.err.println("Name the folder that holds the recorded coding runs.");
            System.exit(2);
        }
        Path runs = Path.of(arguments[0]);
        Path folder =
                Files.createDirectories(Path.of(System.getProperty("turnout.root"), "bench", "target", "evidence"));
        for (String strong : STRONG) {
            ladder(new Suite("swebench-outcomes", "deepseek-v4-pro", strong, runs, folder), "0", "0.25", "0.8");
            ladder(new Suite("swtbench-outcomes", "minimax-m3", strong, runs, folder), "0", "0.25", "0.8");
            ladder(new Suite("swe-trajectories", GEMINI, strong, runs, folder), "", "0");
        }
        Suite trajectories = new Suite("swe-trajectories", GEMINI, STRONG.getFirst(), runs, folder);
        trajectories.prepare();
        PublicRuns.strategies(
                trajectories,
                List.of("random", "auto", "eager", "capable-first", "plan", "escalation", "capability", "composite"));
        trajectories.prepareInit("{ input = 2, output = 12, cache_read = 0.2 }");
        PublicRuns.strategies(trajectories, List.of("init-stage", "init-stage-no-payback", "init-escalation"));
    }

    /** An empty rate stands for the recorded checks. */
    private static void ladder(Suite suite, String... falseAccepts) {
        for (String rate : falseAccepts) {
            JsonNode found = suite.ladder(rate.isEmpty() ? List.of() : List.of("--false-accept", rate));
            if (rate.equals(falseAccepts[0])) {
                System.out.printf(
                        "%n%s, %s tasks%n%n| Policy | Score | Cost a task | Gap to random |%n|---|--:|--:|--:|%n",
                        suite.name(), found.path("tasks"));
                row(suite.weak(), found.at("/policies/0"));
                row(suite.strong(), found.at("/policies/1"));
            }
            row(
                    rate.isEmpty()
                            ? "Ladder, recorded real checks"
                            : rate.equals("0")
                                    ? "Ladder, perfect check (simulated)"
                                    : "Ladder, check passes " + Math.round(Double.parseDouble(rate) * 100)
                                            + "% of wrong work (simulated)",
                    found.at("/policies/2"));
        }
    }

    private static void row(String name, JsonNode policy) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | $%.3f | %s |%n",
                name,
                PublicRuns.points(policy.path("score")),
                policy.path("cost_usd_per_task").decimalValue(),
                PublicRuns.gap(policy.path("vs_random")));
    }
}
