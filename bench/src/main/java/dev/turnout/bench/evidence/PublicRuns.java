package dev.turnout.bench.evidence;

import java.io.IOException;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Prints the tables of {@code docs/evidence.md}. Each suite pairs its cheapest model with its best. */
public final class PublicRuns {
    private static final String HEAD =
            "| Policy | Score | Bounds | Cost a task | Strong share | Gap to random | Verdict |\n|---|--:|--:|--:|--:|--:|---|";
    private static final List<String> FOR_TRAJECTORIES = List.of(
            "random", "auto", "stage", "eager", "capable-first", "plan", "escalation", "capability", "composite");

    private PublicRuns() {}

    public static void main(String[] arguments) throws IOException {
        boolean prefill = arguments.length == 2 && arguments[1].equals("prefill");
        if (arguments.length != (prefill ? 2 : 1) || !Files.isDirectory(Path.of(arguments[0]))) {
            System.err.println("Name the folder that holds the recorded runs. Add `prefill` for that router's table.");
            System.exit(2);
        }
        Path runs = Path.of(arguments[0]);
        Path folder = Path.of(System.getProperty("turnout.root"), "bench", "target", "evidence");
        List<Suite> suites = List.of(
                new Suite("tau2-retail", "gpt-5-nano", "gemini-3-flash", runs, folder),
                new Suite("tau2-airline", "gpt-5.4", "claude-opus-4-6", runs, folder),
                new Suite("agentdojo", "gemini-1.5-flash-002", "claude-3-7-sonnet-20250219", runs, folder),
                new Suite("swebench-verified", "deepseek-v4-pro", "claude-fable-5", runs, folder));
        for (Suite suite : suites) {
            suite.prepare();
            if (prefill) {
                prefill(suite);
            } else {
                strategies(suite, suite.equals(suites.getLast()) ? List.of("random", "capability") : FOR_TRAJECTORIES);
            }
        }
        if (!prefill) {
            tuning(suites.subList(0, 3));
        }
    }

    static void strategies(Suite suite, List<String> routes) {
        for (String route : routes) {
            JsonNode found = suite.replay(route);
            if (route.equals(routes.getFirst())) {
                baselines(suite, found);
            }
            if (found.path("judge").asString().equals("none")) {
                row(
                        "`" + route + "`",
                        policy(found, "route"),
                        found.path("verdict").asString());
            } else {
                row("`" + route + "`, perfect judge", policy(found, "perfect_judge"), "bound");
                row("`" + route + "`, random judge", policy(found, "random_judge"), "bound");
            }
        }
    }

    private static void prefill(Suite suite) throws IOException {
        JsonNode found = suite.prefill();
        baselines(suite, found);
        for (JsonNode point : found.at("/sweep/points")) {
            row("Tolerance " + point.path("value").asString(), point, "");
        }
    }

    /** Picks the stage router's threshold on the first suite, and shows it beside the default on each. */
    private static void tuning(List<Suite> suites) {
        String best = suites.getFirst()
                .replay("stage", "--sweep", "confidence_threshold")
                .at("/sweep/points")
                .valueStream()
                .max(Comparator.comparingDouble(
                        point -> point.at("/vs_random/difference").doubleValue()))
                .orElseThrow()
                .path("value")
                .asString();
        System.out.println("\nThe threshold, tuned on " + suites.getFirst().name() + "\n\n" + HEAD);
        for (Suite suite : suites) {
            for (JsonNode point : suite.replay("stage", "--sweep", "confidence_threshold=0.5," + best)
                    .at("/sweep/points")) {
                row(suite.name() + " at " + point.path("value").asString(), point, "");
            }
        }
    }

    private static void baselines(Suite suite, JsonNode found) {
        System.out.printf(
                Locale.ROOT,
                "%n%s, %d tasks%n%n%s%n",
                suite.name(),
                found.path("tasks").intValue(),
                HEAD);
        row(suite.weak(), policy(found, "weak"), "");
        row(suite.strong(), policy(found, "strong"), "");
        row("Oracle", policy(found, "oracle"), "bound");
    }

    private static JsonNode policy(JsonNode found, String name) {
        return found.path("policies")
                .valueStream()
                .filter(policy -> policy.path("name").asString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("no " + name + ": " + found.path("not_replayed")));
    }

    private static void row(String name, JsonNode policy, String verdict) {

        List<String> cells = List.of(
                name,
                points(policy.path("score")),
                policy.path("switched_tasks").doubleValue() == 0
                        ? ""
                        : points(policy.at("/pessimistic/score")) + " to " + points(policy.at("/hopeful/score")),
                (policy.path("cost_estimated").booleanValue() ? "~$" : "$")
                        + policy.path("cost_usd_per_task")
                                .decimalValue()
                                .round(new MathContext(3))
                                .toPlainString(),
                Math.round(policy.path("strong_share").doubleValue() * 100) + "%",
                gap(policy.path("vs_random")),
                verdict.replace('_', ' '));
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    static String gap(JsonNode gap) {
        return gap.isNull()
                ? ""
                : (gap.path("shown").booleanValue() ? "**%s** (%s to %s)" : "%s (%s to %s)")
                        .formatted(
                                points(gap.path("difference")),
                                points(gap.at("/interval/low")),
                                points(gap.at("/interval/high")));
    }

    static String points(JsonNode share) {
        return String.format(Locale.ROOT, "%.1f", Math.round(share.doubleValue() * 1000) / 10.0);
    }
}
