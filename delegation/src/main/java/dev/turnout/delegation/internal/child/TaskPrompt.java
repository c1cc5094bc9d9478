package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.check.CheckResult;
import dev.turnout.delegation.internal.task.CheckSpec;
import dev.turnout.delegation.internal.task.Task;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a child is told of its task. */
final class TaskPrompt {
    private static final String SCHEMA = Prompts.load(TaskPrompt.class, "schema.md");
    private static final String CHECKED = Prompts.load(TaskPrompt.class, "checked.md");
    private static final int MOST_PATHS = 20;

    private TaskPrompt() {}

    /** The task, and a note that may be empty. */
    static Message of(Task task, String note) {
        String schema = task.schema() == null
                ? ""
                : "\n\n" + SCHEMA + "\n" + task.schema().json();
        return message(task, goal(task) + schema + (note.isEmpty() ? "" : "\n\n" + note));
    }

    /** The task of writing a test for it. */
    static Message ofTest(Task task) {
        return message(task, "Write a test for this goal. Do not work on the goal itself.\n\n" + goal(task));
    }

    /** The rules of a checked attempt. */
    static String rules(CheckSpec check, boolean withTest) {
        String own = check.command() == null ? "" : "this command";
        String test = withTest ? "a test of the goal that you cannot see" : "";
        String protectedFiles = check.protect().isEmpty()
                ? "existing tests, the scripts that the check runs, and the settings of test runners, new or old. You may add tests, and change source code and lists of dependencies"
                : "the files that match " + String.join(", ", check.protect());
        return CHECKED.replace("{protected}", protectedFiles)
                .replace(
                        "{check}",
                        own
                                + (own.isEmpty() || test.isEmpty() ? "" : ", and ")
                                + test
                                + (own.isEmpty() ? "." : ":\n\n" + check.command()));
    }

    /** What went wrong, for the same child or for the next. */
    static String failure(String problem, @Nullable CheckResult result, List<String> refused) {
        return problem
                + (refused.isEmpty()
                        ? ""
                        : " These files are protected, so changes to them were left out: " + listed(refused) + ".")
                + (result == null || result.output().isEmpty()
                        ? ""
                        : "\n\nThe end of the check's output:\n" + result.output());
    }

    static String listed(List<String> paths) {
        return paths.stream().limit(MOST_PATHS).collect(Collectors.joining(", "))
                + (paths.size() > MOST_PATHS ? " and " + (paths.size() - MOST_PATHS) + " more" : "");
    }

    private static String goal(Task task) {
        return task.goal() + (task.context() == null ? "" : "\n\n# Context\n" + task.context());
    }

    private static Message message(Task task, String text) {
        return new Message(
                Role.USER,
                Stream.<Part>concat(Stream.of(new Part.Text(text)), task.images().stream())
                        .toList());
    }
}
