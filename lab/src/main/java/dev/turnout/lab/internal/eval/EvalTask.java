package dev.turnout.lab.internal.eval;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Role;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Something to try.
 *
 * @param digest of all that decides how it is run and scored
 * @param opening without messages where a command needs none
 * @param recorded whether the opening comes from a recording, whose tools we cannot run
 * @param commit gives its files and its hidden tests, for a task from git
 * @param json what a command is given
 */
record EvalTask(
        String id,
        String digest,
        Conversation opening,
        boolean recorded,
        List<JsonNode> expected,
        @Nullable String check,
        @Nullable String command,
        @Nullable Path workspace,
        String json,
        @Nullable GitCommit commit) {

    /** As good as random, and the same each time, so that any beginning of the order is a fair sample. */
    static final Comparator<EvalTask> SHUFFLED = Comparator.comparing(EvalTask::digest);

    /** What the user says in the opening. */
    String prompt() {
        return opening.messages().stream()
                .filter(message -> message.role() == Role.USER)
                .map(Message::text)
                .collect(Collectors.joining("\n\n"));
    }
}
