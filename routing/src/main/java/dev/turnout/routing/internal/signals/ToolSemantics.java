package dev.turnout.routing.internal.signals;

import dev.turnout.routing.Settings;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Tells what a tool call does, from the built-in table and a route's {@code tool_semantics}. */
public final class ToolSemantics {
    private static final Map<String, ToolActivity> FIXED = table("fixed");
    private static final Map<String, ToolActivity> DEFAULTS = table("default");
    private static final Pattern MASKS_STATUS = Pattern.compile("[|;\\n]|&$");
    private static final List<String> COMMAND_ARGUMENTS = List.of("command", "cmd", "input");
    private static final List<ToolActivity> DECLARABLE =
            List.of(ToolActivity.OBSERVE, ToolActivity.MUTATE, ToolActivity.PLAN, ToolActivity.NEW);

    private final Map<String, ToolActivity> tools = new HashMap<>(DEFAULTS);

    private ToolSemantics(Map<String, ToolActivity> declared) {
        tools.putAll(declared);
        tools.putAll(FIXED);
    }

    private static Map<String, ToolActivity> table(String binding) {
        Map<String, ToolActivity> tools = new HashMap<>();
        for (List<String> row : Tsv.rows("tools.tsv")) {
            if (row.get(1).equals(binding)) {
                Tsv.words(row.get(2)).forEach(name -> tools.put(name, Tsv.constant(ToolActivity.class, row.get(0))));
            }
        }
        return Map.copyOf(tools);
    }

    /** Reads a {@code tool_semantics} table, which may be absent. */
    public static ToolSemantics read(Settings.Value value) {
        Map<String, ToolActivity> declared = new HashMap<>();
        if (value.present()) {
            Settings table = value.table();
            for (ToolActivity activity : DECLARABLE) {
                for (Settings.Value entry :
                        table.get(activity.name().toLowerCase(Locale.ROOT)).listOrEmpty()) {
                    String name = entry.text().strip().toLowerCase(Locale.ROOT);
                    if (FIXED.containsKey(name)) {
                        throw entry.error("the tool \"" + name + "\" has a built-in meaning: remove it from this list");
                    }
                    if (declared.put(name, activity) != null) {
                        throw entry.error("the tool \"" + name + "\" is listed twice: keep it in one list, once");
                    }
                }
            }
        }
        return new ToolSemantics(declared);
    }

    /** Whether this call writes, edits or deletes. */
    public boolean mutates(Part.ToolCall call) {
        return classify(call).activity() == ToolActivity.MUTATE;
    }

    ToolAction classify(Part.ToolCall call) {
        ToolActivity activity = tools.getOrDefault(call.name().toLowerCase(Locale.ROOT), ToolActivity.OTHER);
        return switch (activity) {
            case SHELL -> shell(call);
            // Editors with several commands in one tool also view files.
            case MUTATE ->
                new ToolAction(
                        argument(call).stringValue("").equals("view") ? ToolActivity.OBSERVE : activity,
                        true,
                        Set.of());
            case OBSERVE, PLAN -> new ToolAction(activity, true, Set.of());
            case NEW, INVALID, OTHER, FILTER -> new ToolAction(activity, false, Set.of());
        };
    }

    private static ToolAction shell(Part.ToolCall call) {
        JsonNode line = argument(call);
        ToolAction action = ProgramTable.classify(commands(line));
        // In this spelling it is Claude Code's tool.
        return new ToolAction(
                action.activity(),
                action.quoting(),
                action.programs(),
                MASKS_STATUS
                                .matcher(
                                        line.isArray()
                                                ? line.toString()
                                                : line.stringValue("").strip())
                                .find()
                        ? ToolAction.Status.MASKED
                        : call.name().equals("Bash") ? ToolAction.Status.FLAGGED : ToolAction.Status.STATED);
    }

    private static List<ShellCommandLine.Command> commands(JsonNode argument) {
        return argument.isArray()
                ? List.of(new ShellCommandLine.Command(
                        argument.valueStream().map(word -> word.stringValue("")).toList(), false))
                : ShellCommandLine.parse(argument.stringValue(""));
    }

    private static JsonNode argument(Part.ToolCall call) {
        try {
            JsonNode arguments = Json.MAPPER.readTree(call.arguments());
            return COMMAND_ARGUMENTS.stream()
                    .filter(arguments::has)
                    .findFirst()
                    .map(arguments::path)
                    .orElse(arguments);
        } catch (JacksonException e) {
            // A free-form tool's input is the command itself.
            return Json.MAPPER.stringNode(call.arguments());
        }
    }
}
