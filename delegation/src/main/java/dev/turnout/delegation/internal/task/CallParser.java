package dev.turnout.delegation.internal.task;

import dev.turnout.delegation.internal.tools.Toolsets;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a call's JSON. Null and blank values count as absent, since some models must fill in every field. */
public record CallParser(int mostTasks, Images images) {
    private static final List<String> ACTIONS = List.of("spawn", "list", "steer", "stop");
    private static final String EXAMPLE = "{\"tasks\": [{\"goal\": \"...\"}]}";
    private static final int SHORTEST_GOAL = 10;
    private static final int MOST_GLOBS = 100;
    private static final int LONGEST_GLOB = 1000;

    /** Prompts written for Hermes Agent may send the last four. Of those, {@code background} does nothing. */
    private static final Set<String> OF_THE_CALL =
            Set.of("action", "tasks", "subagent_id", "message", "role", "background", "max_iterations", "toolsets");

    private static final Pattern PLACEHOLDER = Pattern.compile("(?i)(todo|tbd|placeholder|task ?#?\\d{0,4})[.:]?");

    /** Code has such brackets too, but after a name or a dollar sign: {@code vector<size_t>}, {@code ${my_var}}. */
    private static final Pattern MARKER = Pattern.compile(
            "(?<![\\w$])(?:<\\p{Alpha}\\p{Alnum}*+(?:[ _]\\p{Alnum}++){1,5}>|\\{\\p{Alpha}\\p{Alnum}*+(?:[ _]\\p{Alnum}++){1,5}})");

    public CallAction read(String json) throws InvalidCallException {
        if (!(parse(json, "The arguments") instanceof ObjectNode call)) {
            throw new InvalidCallException("The arguments must be a JSON object, such as " + EXAMPLE + ".");
        }
        String action = Objects.requireNonNullElse(text(call, "", "action"), "spawn");
        return switch (action.toLowerCase(Locale.ROOT)) {
            case "spawn" -> new CallAction.Spawn(tasks(call));
            case "list" -> new CallAction.ListChildren();
            case "steer" -> new CallAction.Steer(required(call, "subagent_id"), required(call, "message"));
            case "stop" -> new CallAction.Stop(required(call, "subagent_id"));
            default ->
                throw new InvalidCallException("Unknown action `" + Texts.line(action, 40) + "`; "
                        + Suggestions.remedy(Texts.line(action, 40), ACTIONS) + ".");
        };
    }

    private List<Task> tasks(ObjectNode call) throws InvalidCallException {
        JsonNode list = decoded(call.path("tasks"), "tasks");
        ObjectNode rest = call.deepCopy().without(OF_THE_CALL).removeIf(value -> !given(value));
        if (!given(list)) {
            if (!call.hasNonNull("goal")) {
                throw new InvalidCallException("There are no tasks. Give at least one, as in " + EXAMPLE + ".");
            }
            return List.of(task(0, rest, "", call));
        }
        if (!list.isArray()) {
            throw new InvalidCallException("tasks must be an array, as in " + EXAMPLE + ".");
        }
        if (!rest.isEmpty()) {
            String stray = Texts.line(rest.propertyNames().iterator().next(), 40);
            throw new InvalidCallException(
                    "`" + stray + "` cannot stand beside tasks. Move it into each task, or leave it out.");
        }
        if (list.size() > mostTasks) {
            throw new InvalidCallException(
                    "There are %d tasks, and max_concurrent_children is %d. Split the call, or raise delegation.max_concurrent_children."
                            .formatted(list.size(), mostTasks));
        }
        List<Task> tasks = new ArrayList<>();
        for (JsonNode fields : list) {
            String place = "tasks[" + tasks.size() + "]";
            if (!fields.isObject()) {
                throw new InvalidCallException(place + " must be an object with a goal.");
            }
            Task task = task(tasks.size(), fields, place + ".", call);
            checkMeant(task.goal(), place + ".goal", list.size() > 1);
            tasks.add(task);
        }
        return tasks;
    }

    private Task task(int index, JsonNode fields, String place, JsonNode call) throws InvalidCallException {
        String goal = text(fields, place, "goal");
        if (goal == null) {
            throw new InvalidCallException(place + "goal is missing or blank. Say what the child is to do.");
        }
        JsonNode schema = decoded(fields.path("output_schema"), place + "output_schema");
        JsonNode pictures = fields.path("images");
        return new Task(
                index,
                goal,
                text(fields, place, "context"),
                given(schema) ? OutputSchema.of(schema, place + "output_schema") : null,
                given(pictures) ? images.read(pictures, place + "images") : List.of(),
                text(fields, place, "group"),
                Toolsets.ALL.narrowedTo(toolsets(call, "")).narrowedTo(toolsets(fields, place)),
                Math.min(maxIterations(call, ""), maxIterations(fields, place)),
                "leaf".equalsIgnoreCase(text(call, "", "role")) || "leaf".equalsIgnoreCase(text(fields, place, "role")),
                check(fields, place),
                fields);
    }

    private static @Nullable CheckSpec check(JsonNode fields, String place) throws InvalidCallException {
        String command = text(fields, place, "check");
        boolean testFirst = flag(fields, place, "test_first", false);
        boolean apply = flag(fields, place, "apply", true);
        List<String> protect = globs(fields.path("protect"), place + "protect");
        if (command != null || testFirst) {
            return new CheckSpec(command, testFirst, protect, apply);
        }
        if (!apply || !protect.isEmpty()) {
            throw new InvalidCallException(place + (apply ? "protect" : "apply")
                    + " needs a `check`, since a task without one works in place. Add a check, or leave it out.");
        }
        return null;
    }

    private static boolean flag(JsonNode fields, String place, String field, boolean otherwise)
            throws InvalidCallException {
        JsonNode value = fields.path(field);
        if (given(value) && !value.toString().matches("(?i)\"?(true|false)\"?")) {
            throw new InvalidCallException(place + field + " must be true or false.");
        }
        return given(value) ? value.asString().equalsIgnoreCase("true") : otherwise;
    }

    private static List<String> globs(JsonNode value, String place) throws InvalidCallException {
        if (value.isString() && given(value) && !value.stringValue().strip().startsWith("[")) {
            return List.of(value.stringValue());
        }
        JsonNode globs = decoded(value, place);
        boolean valid = globs.isArray()
                && globs.size() <= MOST_GLOBS
                && globs.valueStream()
                        .allMatch(glob -> glob.isString() && glob.stringValue().length() <= LONGEST_GLOB);
        if (given(globs) && !valid) {
            throw new InvalidCallException(
                    place + " must be an array of up to " + MOST_GLOBS + " globs, such as [\"tests/**\"].");
        }
        return globs.valueStream()
                .filter(CallParser::given)
                .map(JsonNode::stringValue)
                .toList();
    }

    private static List<String> toolsets(JsonNode fields, String place) throws InvalidCallException {
        JsonNode value = fields.path("toolsets");
        if (value.isString() && given(value) && !value.stringValue().strip().startsWith("[")) {
            return List.of(value.stringValue().split(","));
        }
        JsonNode names = decoded(value, place + "toolsets");
        if (given(names) && !(names.isArray() && names.valueStream().allMatch(JsonNode::isString))) {
            throw new InvalidCallException(
                    place + "toolsets must be an array of names, such as [\"file\", \"terminal\"].");
        }
        return names.valueStream().map(JsonNode::stringValue).toList();
    }

    /** Models that must fill in every field send 0 for no limit. */
    private static int maxIterations(JsonNode fields, String place) throws InvalidCallException {
        JsonNode value = decoded(fields.path("max_iterations"), place + "max_iterations");
        if (given(value) && !(value.canConvertToInt() && value.intValue() >= 0)) {
            throw new InvalidCallException(place + "max_iterations must be a whole number, at least 1.");
        }
        return given(value) && value.intValue() > 0 ? value.intValue() : Integer.MAX_VALUE;
    }

    /** A model that drafts a batch sometimes sends the draft, and every child would be paid to guess. */
    private static void checkMeant(String goal, String place, boolean several) throws InvalidCallException {
        if (PLACEHOLDER.matcher(goal).matches()) {
            throw new InvalidCallException(place + " is the placeholder `" + goal + "`. Write the real goal.");
        }
        Matcher marker = MARKER.matcher(goal);
        if (marker.find()) {
            throw new InvalidCallException(place + " holds the template marker `" + Texts.line(marker.group(), 60)
                    + "`. Fill it in; or if it is meant as it stands, move it to context.");
        }
        if (several && goal.codePointCount(0, goal.length()) < SHORTEST_GOAL) {
            throw new InvalidCallException(place + " is too short: it has under " + SHORTEST_GOAL
                    + " characters, and the child sees nothing else. Spell it out.");
        }
    }

    private static String required(JsonNode call, String field) throws InvalidCallException {
        String value = text(call, "", field);
        if (value == null) {
            throw new InvalidCallException(
                    "This action needs `" + field + "`. Add it; the action `list` shows the children.");
        }
        return value;
    }

    private static @Nullable String text(JsonNode parent, String place, String field) throws InvalidCallException {
        JsonNode value = parent.path(field);
        if (given(value) && !value.isString()) {
            throw new InvalidCallException(place + field + " must be a string.");
        }
        return given(value) ? value.stringValue().strip() : null;
    }

    /** Models often send a nested value as a string of JSON. */
    private static JsonNode decoded(JsonNode value, String place) throws InvalidCallException {
        return value.isString() && given(value) ? parse(value.stringValue(), place) : value;
    }

    private static boolean given(JsonNode value) {
        boolean blank = value.isString() ? value.stringValue().isBlank() : value.isContainer() && value.isEmpty();
        return !value.isMissingNode() && !value.isNull() && !blank;
    }

    private static JsonNode parse(String json, String place) throws InvalidCallException {
        try {
            return Json.MAPPER.readTree(json);
        } catch (JacksonException e) {
            var at = e.getLocation();
            throw new InvalidCallException(place + ": not valid JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()) + ": "
                    + Texts.line(String.valueOf(e.getOriginalMessage()), 200));
        }
    }
}
