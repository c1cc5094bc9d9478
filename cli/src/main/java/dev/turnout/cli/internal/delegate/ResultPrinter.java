package dev.turnout.cli.internal.delegate;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;

/** A joined result, for a person to read. */
public final class ResultPrinter {
    /** The exit status when a task has failed its check. */
    public static final int CHECK_FAILED = 3;

    private static final int MOST_FILES = 20;
    private static final int MOST_OUTPUT_LINES = 12;

    private ResultPrinter() {}

    public static boolean failedCheck(JsonNode entry) {
        return text(entry, "exit_reason").equals("check_failed");
    }

    /** Escapes mean the same in every locale, and none of them can steer a terminal. */
    public static void printJson(JsonNode answer, PrintWriter out) {
        out.println(Json.MAPPER
                .writer()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .with(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .writeValueAsString(answer));
    }

    /** Each task with where it ran and what it said, and then the totals of the whole tree. */
    public static void print(JsonNode joined, List<Subagent> children, PrintWriter out) {
        Map<Integer, String> goals = children.stream()
                .filter(child -> child.parentId() == null)
                .collect(Collectors.toMap(Subagent::taskIndex, Subagent::goal));
        for (JsonNode entry : joined.path("results")) {
            int index = entry.path("task_index").asInt();
            out.println(TerminalText.inert("[" + index + "] " + Texts.line(goals.getOrDefault(index, ""), 100)));
            describe(entry).forEach(line -> out.println("    " + line));
            out.println();
        }
        printTotals(joined, children, out);
    }

    /** The same for a call with one task, whose goal the reader has just typed. */
    public static void printOne(JsonNode joined, List<Subagent> children, PrintWriter out) {
        describe(joined.at("/results/0")).forEach(out::println);
        out.println();
        printTotals(joined, children, out);
    }

    private static Stream<String> describe(JsonNode entry) {
        return Stream.of(
                        facts(entry),
                        attempts(entry),
                        verification(entry),
                        files(entry),
                        worktree(entry.path("worktree")),
                        text(entry, "error"),
                        text(entry, "apply_note"),
                        text(entry, "schema_note"),
                        text(entry, "summary"))
                .flatMap(String::lines)
                .map(line -> TerminalText.inert(line.replace("\t", "    ")));
    }

    private static void printTotals(JsonNode joined, List<Subagent> children, PrintWriter out) {
        out.println(TreeView.totals(children) + "; " + joined.path("total_duration_seconds") + " s");
        if (joined.has("undo")) {
            out.println("Files have changed. `" + text(joined, "undo") + "` shows which, and can put them back.");
        }
        out.flush();
    }

    private static String facts(JsonNode entry) {
        JsonNode route = entry.path("route");
        if (route.has("refused")) {
            return "refused";
        }
        JsonNode cost = entry.path("cost_usd");
        return Stream.of(
                        text(entry, "status") + (entry.path("truncated").asBoolean() ? " (cut short)" : ""),
                        (route.hasNonNull("label") ? text(route, "label") + ": " : "") + text(route, "model"),
                        route.hasNonNull("reasoning_effort") ? "effort " + text(route, "reasoning_effort") : "",
                        text(route, "service_tier").equals("normal") ? "" : "tier " + text(route, "service_tier"),
                        route.path("fallback_activated").asBoolean(false) ? "FELL BACK" : "",
                        entry.path("api_calls") + (entry.path("api_calls").asInt() == 1 ? " turn" : " turns"),
                        cost.isNumber() ? TerminalText.dollars(cost.decimalValue()) : "cost unknown")
                .filter(fact -> !fact.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /** A line for each model that worked on a checked task. */
    private static String attempts(JsonNode entry) {
        List<String> lines = new ArrayList<>();
        if (entry.has("test_first")) {
            lines.add("Test first on " + spent(entry.path("test_first")));
        }
        for (int i = 0; i < entry.path("attempts").size() && entry.hasNonNull("check"); i++) {
            JsonNode attempt = entry.path("attempts").get(i);
            String result = !attempt.hasNonNull("passed")
                    ? "not checked"
                    : attempt.path("passed").asBoolean() ? "passed" : "failed";
            lines.add("Attempt " + (i + 1) + " on " + spent(attempt) + ": " + result);
        }
        return String.join("\n", lines);
    }

    private static String spent(JsonNode attempt) {
        JsonNode cost = attempt.path("cost_usd");
        return (attempt.hasNonNull("label")
                        ? text(attempt, "label") + " (" + text(attempt, "model") + ")"
                        : text(attempt, "model"))
                + ", " + (cost.isNumber() ? TerminalText.dollars(cost.decimalValue()) : "cost unknown");
    }

    private static String verification(JsonNode entry) {
        JsonNode check = entry.path("check");
        String command = "`" + Texts.line(text(check, "command"), 200) + "`";
        List<String> output = text(check, "output").lines().toList();
        return switch (text(entry, "verification")) {
            case "verified" -> "verified: " + command + " failed before, and passes now.";
            case "no_regression" ->
                "no_regression: " + command + " passes, but it passed before too, which proves little.";
            case "failed" ->
                check.isNull()
                        ? ""
                        : "failed: " + command
                                + (check.hasNonNull("exit_status")
                                        ? " exited with " + check.path("exit_status")
                                        : " did not finish")
                                + "."
                                + output.stream()
                                        .skip(Math.max(0, output.size() - MOST_OUTPUT_LINES))
                                        .map("\n  | "::concat)
                                        .collect(Collectors.joining());
            default -> entry.path("route").has("refused") ? "" : "unchecked: nothing has tested what it says.";
        };
    }

    private static String files(JsonNode entry) {
        List<String> lines = new ArrayList<>();
        if (!entry.path("files_changed").isEmpty()) {
            lines.add((entry.path("applied").asBoolean() ? "Changed " : "Not applied: ")
                    + listed(entry.path("files_changed")) + lineCounts(text(entry, "diff")) + ".");
        }
        if (entry.has("protected_changes")) {
            lines.add("Changes to protected files were left out: " + listed(entry.path("protected_changes")) + ".");
        }
        if (!entry.path("applied").asBoolean(false)) {
            Stream.concat(entry.path("earlier_diffs").valueStream(), Stream.of(entry.path("diff")))
                    .filter(JsonNode::isString)
                    .forEach(patch -> lines.add("Patch: " + patch.stringValue()));
        }
        return String.join("\n", lines);
    }

    private static String lineCounts(String patch) {
        long added = 0;
        long removed = 0;
        boolean inHunk = false;
        try (BufferedReader lines = Files.newBufferedReader(Path.of(patch), StandardCharsets.ISO_8859_1)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                inHunk = line.startsWith("@@") || (inHunk && !line.startsWith("diff "));
                added += inHunk && line.startsWith("+") ? 1 : 0;
                removed += inHunk && line.startsWith("-") ? 1 : 0;
            }
            return " (+" + added + " -" + removed + ")";
        } catch (IOException noPatch) {
            return "";
        }
    }

    private static String listed(JsonNode paths) {
        return paths.valueStream().limit(MOST_FILES).map(JsonNode::asString).collect(Collectors.joining(", "))
                + (paths.size() > MOST_FILES ? " and " + (paths.size() - MOST_FILES) + " more" : "");
    }

    private static String worktree(JsonNode worktree) {
        return worktree.path("pruned").asBoolean(true)
                ? ""
                : "Its work is in " + text(worktree, "path") + ", on the branch " + text(worktree, "branch") + ".";
    }

    private static String text(JsonNode parent, String field) {
        return parent.path(field).isString() ? parent.path(field).stringValue() : "";
    }
}
