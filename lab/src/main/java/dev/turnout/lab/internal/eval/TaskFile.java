package dev.turnout.lab.internal.eval;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;

/** Reads the user's tasks: JSON Lines, one task a line. */
final class TaskFile {
    private static final int MOST_MIB = 64;
    private static final int MOST_TASKS = 100_000;
    private static final int LONGEST_ID = 200;

    /** Linux passes no longer argument than 128 KiB, and a character takes up to three bytes. */
    private static final int LONGEST_COMMAND = 40_000;

    private static final List<String> FIELDS = List.of("prompt", "expected", "check", "command", "workspace");
    private static final ObjectWriter SORTED = Json.MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

    private final Path file;
    private final TaskDefaults method;
    private final Map<String, Integer> lineOfId = new HashMap<>();
    private final Map<String, Integer> lineOfDigest = new HashMap<>();
    private int number;

    private TaskFile(Path file, TaskDefaults method) {
        this.file = file;
        this.method = method;
    }

    static List<EvalTask> read(Path file, TaskDefaults method) {
        return new TaskFile(file, method).tasks();
    }

    private List<EvalTask> tasks() {
        List<EvalTask> tasks = new ArrayList<>();
        for (Iterator<String> lines = text().lines().iterator(); lines.hasNext(); ) {
            String line = Texts.withoutByteOrderMark(lines.next());
            number++;
            if (!line.isBlank()) {
                tasks.add(unique(task(parse(line), tasks.size() + 1)));
            }
            if (tasks.size() > MOST_TASKS) {
                throw fault("there are more than " + Figures.count(MOST_TASKS, "task") + "; split the file");
            }
        }
        if (tasks.isEmpty()) {
            throw new ConfigException(file
                    + " holds no task; write one a line, such as {\"prompt\": \"What is 6 * 7?\", \"expected\": 42}");
        }
        return tasks;
    }

    private String text() {
        try {
            if (!Files.isRegularFile(file)) {
                throw new ConfigException(file + " is not a file; name a file of tasks, or a recording with --from");
            }
            if (Files.size(file) > MOST_MIB << 20) {
                throw new ConfigException(file + " is larger than " + MOST_MIB + " MiB; split it");
            }
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new ConfigException(file + " is not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new ConfigException(file + " cannot be read: " + e, e);
        }
    }

    private JsonNode parse(String line) {
        try {
            JsonNode fields = Json.MAPPER.readTree(line);
            if (fields.isObject()) {
                return fields;
            }
        } catch (JacksonException | NumberFormatException notJson) {
            // The same advice serves.
        }
        throw fault("this is not a JSON object; write each task whole, on one line, in UTF-8");
    }

    private EvalTask task(JsonNode fields, int position) {
        // Other fields are for the user's own commands, but a slip in one of ours must not pass as one.
        for (String name : fields.propertyNames()) {
            Optional<String> meant = Suggestions.nearest(name, FIELDS).filter(field -> !fields.has(field));
            if (meant.isPresent()) {
                throw fault("`" + name + "` is not a field; did you mean `" + meant.get() + "`?");
            }
        }
        String prompt = string(fields, "prompt");
        String command = command(fields, "command", method.command());
        String check = command(fields, "check", method.check());
        List<JsonNode> expected = expected(fields.path("expected"));
        if (command == null && fields.has("runs")) {
            throw fault("this is a recording; pass it with --from");
        }
        if (command == null && prompt == null) {
            throw fault("give a `prompt`, or a `command` that does the task");
        }
        if (command == null && check == null && expected.isEmpty()) {
            throw fault("nothing scores this task; give an `expected` answer or a `check` command");
        }
        String json = SORTED.writeValueAsString(fields);
        return new EvalTask(
                id(fields, position),
                method.digest(json, command, check),
                prompt == null ? Conversation.of() : Conversation.of(Message.of(Role.USER, prompt)),
                false,
                expected,
                check,
                command,
                workspace(string(fields, "workspace")),
                json,
                null);
    }

    private EvalTask unique(EvalTask task) {
        Integer same = lineOfDigest.putIfAbsent(task.digest(), number);
        if (same != null) {
            throw fault("this task repeats line " + same + "; delete it, and use --runs to repeat tasks");
        }
        Integer named = lineOfId.putIfAbsent(task.id(), number);
        if (named != null) {
            throw fault("the id `" + task.id() + "` is also that of line " + named + "; give each task its own");
        }
        return task;
    }

    private String id(JsonNode fields, int position) {
        String id = fields.path("id").isIntegralNumber() ? fields.path("id").asString() : string(fields, "id");
        if (id != null && (id.length() > LONGEST_ID || !id.equals(PlainText.inert(id)))) {
            throw fault("`id` must be one line of at most " + LONGEST_ID + " characters");
        }
        return id == null ? "task-" + position : id;
    }

    private List<JsonNode> expected(JsonNode given) {
        if (given.isMissingNode() || given.isNull()) {
            return List.of();
        }
        List<JsonNode> answers = given.isArray() ? given.valueStream().toList() : List.of(given);
        if (answers.isEmpty()
                || answers.stream()
                        .anyMatch(one -> one.isContainer() || one.asString("").isBlank())) {
            throw fault("`expected` must be an answer that is not blank, or a list of answers that all count as right");
        }
        return answers;
    }

    private @Nullable String command(JsonNode fields, String name, @Nullable String otherwise) {
        String command = string(fields, name);
        if (command != null && (command.length() > LONGEST_COMMAND || command.indexOf('\0') >= 0)) {
            throw fault("`" + name + "` must have at most " + LONGEST_COMMAND + " characters and no NUL; use a script");
        }
        return command == null ? otherwise : command;
    }

    private @Nullable Path workspace(@Nullable String written) {
        if (written == null) {
            return null;
        }
        try {
            Path folder = file.toAbsolutePath().resolveSibling(written).toRealPath();
            if (Files.isDirectory(folder)) {
                return folder;
            }
        } catch (IOException | InvalidPathException absent) {
            // The same advice serves.
        }
        throw fault("the workspace `" + written + "` is not a folder; give its path from the folder of this file");
    }

    private @Nullable String string(JsonNode fields, String name) {
        JsonNode value = fields.path(name);
        if (value.isMissingNode() || value.isNull()) {
            return null;
        }
        if (!value.isString() || value.stringValue().isBlank()) {
            throw fault("`" + name + "` must be a string that is not blank");
        }
        return value.stringValue();
    }

    private ConfigException fault(String problem) {
        return new ConfigException(PlainText.inert(file + ", line " + number + ": " + problem));
    }
}
