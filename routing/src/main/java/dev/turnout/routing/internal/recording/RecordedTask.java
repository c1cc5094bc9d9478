package dev.turnout.routing.internal.recording;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One line of a recording: a task, and at most one run of it by each model.
 *
 * @param messages the prompt, which comes before the messages of every run; empty where each run holds its own
 */
public record RecordedTask(
        String id, @Nullable String suite, List<Tool> tools, List<Message> messages, List<RecordedRun> runs) {
    public RecordedTask {
        tools = List.copyOf(tools);
        messages = List.copyOf(messages);
        runs = List.copyOf(runs);
    }

    public Optional<RecordedRun> run(String model) {
        return runs.stream().filter(run -> run.model().equals(model)).findFirst();
    }

    /** What a model is first asked: the task's prompt, or else the opening of the first run that has one. */
    public Conversation opening() {
        return runs.stream()
                .map(this::opening)
                .filter(opening -> !opening.messages().isEmpty())
                .findFirst()
                .orElse(new Conversation(messages, tools));
    }

    /** All that came before a run's first answer to the user. A scripted greeting is no answer. */
    public Conversation opening(RecordedRun run) {
        List<Message> history = new ArrayList<>(messages);
        boolean asked = messages.stream().anyMatch(message -> message.role() == Role.USER);
        for (RecordedMessage next : run.messages()) {
            Role role = next.message().role();
            if (role == Role.ASSISTANT && (asked || next.called())) {
                break;
            }
            asked |= role == Role.USER;
            history.add(next.message());
        }
        return new Conversation(history, tools);
    }
}
