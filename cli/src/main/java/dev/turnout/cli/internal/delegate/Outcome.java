package dev.turnout.cli.internal.delegate;

import dev.turnout.cli.internal.common.Text;
import dev.turnout.delegation.internal.agent.Clip;
import dev.turnout.delegation.progress.Subagent;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A joined result, for a person to read. */
public final class Outcome {
    private Outcome() {}

    /** Each task with where it ran and what it said, and then the totals of the whole tree. */
    public static void print(JsonNode joined, List<Subagent> children, PrintWriter out) {
        Map<Integer, String> goals = children.stream()
                .filter(child -> child.parentId() == null)
                .collect(Collectors.toMap(Subagent::taskIndex, Subagent::goal));
        for (JsonNode entry : joined.path("results")) {
            int index = entry.path("task_index").asInt();
            out.println(Text.inert("[" + index + "] " + Clip.line(goals.getOrDefault(index, ""), 100)));
            Stream.of(
                            facts(entry),
                            worktree(entry.path("worktree")),
                            text(entry, "error"),
                            text(entry, "schema_note"),
                            text(entry, "summary"))
                    .flatMap(String::lines)
                    .forEach(line -> out.println("    " + Text.inert(line.replace("\t", "    "))));
            out.println();
        }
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
                        cost.isNumber() ? Text.dollars(cost.decimalValue()) : "cost unknown")
                .filter(fact -> !fact.isEmpty())
                .collect(Collectors.joining(", "));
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
