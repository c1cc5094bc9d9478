package dev.turnout.lab.internal.eval;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.RecordingException;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Role;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/** Makes tasks of the way that recorded conversations began. */
final class TasksFromRecordings {
    private TasksFromRecordings() {}

    /** A sample of at most so many. No more than that are held at a time. */
    static List<EvalTask> read(Path recording, TaskDefaults method, int most, ProgressMeter progress) {
        TreeSet<EvalTask> sample = new TreeSet<>(EvalTask.SHUFFLED);
        AtomicLong read = new AtomicLong();
        try {
            Recordings.read(recording, recorded -> {
                progress.show("Reading: " + Figures.count(read.incrementAndGet(), "task"));
                Conversation opening = recorded.opening();
                if (opening.messages().stream().anyMatch(message -> message.role() == Role.USER)) {
                    sample.add(task(recorded, opening, method));
                }
                if (sample.size() > most) {
                    sample.removeLast();
                }
            });
        } catch (RecordingException e) {
            throw new ConfigException(PlainText.inert(String.valueOf(e.getMessage())), e);
        }
        if (sample.isEmpty()) {
            throw new ConfigException(
                    recording + " holds no conversation with a user's message; `turnout serve --record` writes them");
        }
        if (sample.size() < read.get()) {
            progress.say("Using " + sample.size() + " of " + Figures.count(read.get(), "recorded task")
                    + "; --limit sets how many.");
        }
        return List.copyOf(sample);
    }

    private static EvalTask task(RecordedTask recorded, Conversation opening, TaskDefaults method) {
        List<RecordedRun> firstReplies = recorded.runs().stream()
                .map(run -> new RecordedRun(
                        run.model(),
                        run.score(),
                        null,
                        run.messages().stream()
                                .skip(recorded.opening(run).messages().size()
                                        - recorded.messages().size())
                                .limit(1)
                                .toList()))
                .toList();
        // A conversation may go on, or be scored, after its opening has been rerun. It is still the same task.
        String identity = line(recorded, new Conversation(opening.messages(), List.of()), List.of());
        return new EvalTask(
                PlainText.inert(recorded.suite() == null ? recorded.id() : recorded.suite() + "/" + recorded.id()),
                method.digest(identity, method.command(), method.check()),
                opening,
                true,
                List.of(),
                method.check(),
                method.command(),
                null,
                line(recorded, opening, firstReplies),
                null);
    }

    private static String line(RecordedTask task, Conversation opening, List<RecordedRun> runs) {
        return new String(
                Recordings.line(new RecordedTask(task.id(), task.suite(), opening.tools(), opening.messages(), runs)),
                UTF_8);
    }
}
