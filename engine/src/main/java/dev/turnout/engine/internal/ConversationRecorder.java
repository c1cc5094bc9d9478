package dev.turnout.engine.internal;

import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.recording.RecordedMessage;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.session.HistoryDigest;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One conversation as it grows.
 *
 * <p>Each request repeats the history, and clients rework it on the way: they move reminders about and blank old
 * results. So a request continues the recording if it holds the same replies, and only what follows them is new. Any
 * other, such as a summary or a retry, is added whole as a restart. Nothing recorded is ever changed.
 */
public final class ConversationRecorder {
    /** Adjacent assistant messages, which a client may have split or joined, and the index after them. */
    private record Answer(String digest, int end) {}

    private final String id;
    private final @Nullable String suite;
    private final String route;
    private final Map<String, Tool> tools = new LinkedHashMap<>();
    private final List<RecordedMessage> messages;
    private @Nullable Double score;
    private @Nullable BigDecimal costUsd;

    public ConversationRecorder(String id, @Nullable String suite, String route) {
        this(new RecordedTask(
                id, suite, List.of(), List.of(), List.of(new RecordedRun(route, null, BigDecimal.ZERO, List.of()))));
    }

    public ConversationRecorder(RecordedTask task) {
        RecordedRun run = task.runs().getFirst();
        id = task.id();
        suite = task.suite();
        route = run.model();
        task.tools().forEach(tool -> tools.put(tool.name(), tool));
        messages = new ArrayList<>(run.messages());
        score = run.score();
        costUsd = run.costUsd();
    }

    public RecordedTask task() {
        RecordedRun run = new RecordedRun(route, score, costUsd, messages);
        return new RecordedTask(id, suite, List.copyOf(tools.values()), List.of(), List.of(run));
    }

    public void add(TurnTranscript turn) {
        Secrets secrets = turn.secrets();
        for (Tool tool : turn.asked().tools()) {
            String description = tool.description() == null ? null : secrets.redact(tool.description());
            tools.put(tool.name(), new Tool(tool.name(), description, secrets.redact(tool.schema()), null, null));
        }
        List<Message> history = turn.asked().messages().stream()
                .map(message -> redacted(message, secrets))
                .toList();
        int known = known(history);
        boolean restart = known == 0 && !messages.isEmpty();
        for (int at = known; at < history.size(); at++) {
            messages.add(new RecordedMessage(history.get(at), null, null, null, restart && at == 0));
        }
        Optional<Receipt.Attempt> call = turn.receipt().calls().reversed().stream()
                .filter(attempt -> attempt.purpose() == Receipt.Purpose.ANSWER)
                .findFirst();
        messages.add(new RecordedMessage(
                redacted(turn.reply(), secrets),
                turn.receipt().model(),
                call.map(Receipt.Attempt::usage).orElse(null),
                call.map(Receipt.Attempt::costUsd).orElse(null),
                false));
    }

    /** One unknown cost makes the total unknown for good. */
    public void charge(@Nullable BigDecimal usd) {
        costUsd = costUsd == null || usd == null ? null : costUsd.add(usd);
    }

    public void score(double outcome) {
        score = outcome;
    }

    /** How many of a request's messages are already recorded. */
    private int known(List<Message> history) {
        int start = Math.max(0, messages.size() - 1);
        while (start > 0 && !messages.get(start).restart()) {
            start--;
        }
        List<Answer> recorded = answers(messages.subList(start, messages.size()).stream()
                .map(RecordedMessage::message)
                .toList());
        List<Answer> sent = answers(history);
        int known = 0;
        for (int i = 0; i < recorded.size(); i++) {
            if (i == sent.size() || !sent.get(i).digest().equals(recorded.get(i).digest())) {
                return 0;
            }
            known = sent.get(i).end();
        }
        return known;
    }

    private static List<Answer> answers(List<Message> messages) {
        List<Answer> answers = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        for (int at = 0; at < messages.size(); at++) {
            if (messages.get(at).role() == Role.ASSISTANT) {
                parts.addAll(messages.get(at).parts());
                if (at + 1 == messages.size() || messages.get(at + 1).role() != Role.ASSISTANT) {
                    answers.add(new Answer(HistoryDigest.ofReply(parts), at + 1));
                    parts.clear();
                }
            }
        }
        return answers;
    }

    /** An agent that prints its environment shows the model its keys. */
    private static Message redacted(Message message, Secrets secrets) {
        return new Message(message.role(), secrets.redact(message.parts()));
    }
}
