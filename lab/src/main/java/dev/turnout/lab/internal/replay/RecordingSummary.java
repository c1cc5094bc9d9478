package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.recording.RecordedMessage;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.RecordingException;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.Role;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a recording holds for two models. Taking it reads every line, so a bad one is found before any judge is paid.
 *
 * @param weak the model's name as the recording spells it
 * @param live whether the tasks are live traffic: one run each, with a model named on each reply
 * @param scored whether the tasks that count have outcomes for both models
 * @param tasks those that count
 * @param withoutReplies those among them in which a run holds only its outcome
 * @param multiTurn whether any of them has several replies in a run
 */
record RecordingSummary(
        String weak,
        String strong,
        boolean live,
        boolean scored,
        int tasks,
        int leftOut,
        int withoutReplies,
        boolean multiTurn) {
    private static final int NAMES_SHOWN = 30;

    private record Shape(boolean scored, long replies) {}

    private record Sketch(Map<String, Shape> runs, @Nullable Shape live) {}

    static RecordingSummary of(Path recording, String weakName, String strongName, ProgressMeter progress) {
        if (Files.exists(recording) && !Files.isRegularFile(recording) && !Files.isDirectory(recording)) {
            throw new RecordingException(recording + " is read twice, so it cannot be a pipe. Save it to a file.");
        }
        List<Sketch> sketches = new ArrayList<>();
        Set<String> models = new TreeSet<>();
        Recordings.read(recording, task -> {
            Map<String, Shape> runs = new HashMap<>();
            for (RecordedRun run : task.runs()) {
                runs.put(run.model(), new Shape(run.score() != null, replies(run)));
                run.messages().stream()
                        .map(RecordedMessage::model)
                        .filter(Objects::nonNull)
                        .forEach(models::add);
            }
            models.addAll(runs.keySet());
            sketches.add(new Sketch(
                    runs, isLive(task) ? new Shape(false, replies(task.runs().getFirst())) : null));
            progress.show("Reading: " + Figures.count(sketches.size(), "task"));
        });
        String weak = spelled(weakName, models);
        String strong = spelled(strongName, models);
        if (weak.equals(strong)) {
            throw new ConfigException("--weak and --strong name the same model; name two");
        }
        List<List<Shape>> pairs = sketches.stream()
                .map(sketch -> Stream.of(weak, strong)
                        .map(sketch.runs()::get)
                        .filter(Objects::nonNull)
                        .toList())
                .filter(shapes -> shapes.size() == 2)
                .toList();
        List<List<Shape>> scored = pairs.stream()
                .filter(shapes -> shapes.stream().allMatch(Shape::scored))
                .toList();
        List<List<Shape>> live = sketches.stream()
                .map(Sketch::live)
                .filter(Objects::nonNull)
                .map(List::of)
                .toList();
        List<List<Shape>> counted = pairs.isEmpty() ? live : scored.isEmpty() ? pairs : scored;
        if (counted.isEmpty()) {
            throw new RecordingException(PlainText.inert(recording + ": no task has a run by both " + weak + " and "
                    + strong + ". " + (models.isEmpty() ? "It holds no runs." : "Its models are " + listed(models))));
        }
        return new RecordingSummary(
                weak,
                strong,
                pairs.isEmpty(),
                !scored.isEmpty(),
                counted.size(),
                sketches.size() - counted.size(),
                (int) counted.stream()
                        .filter(shapes -> shapes.stream().anyMatch(shape -> shape.replies() == 0))
                        .count(),
                counted.stream().flatMap(List::stream).anyMatch(shape -> shape.replies() > 1));
    }

    String model(Side side) {
        return side == Side.WEAK ? weak : strong;
    }

    boolean counts(RecordedTask task) {
        return live
                ? isLive(task)
                : Stream.of(weak, strong)
                        .allMatch(model -> task.run(model)
                                .filter(run -> !scored || run.score() != null)
                                .isPresent());
    }

    private static boolean isLive(RecordedTask task) {
        return task.runs().size() == 1
                && task.runs().getFirst().messages().stream().anyMatch(message -> message.model() != null);
    }

    private static long replies(RecordedRun run) {
        return run.messages().stream()
                .filter(recorded -> recorded.message().role() == Role.ASSISTANT)
                .count();
    }

    private static String spelled(String name, Set<String> models) {
        List<String> alike = models.stream().filter(name::equalsIgnoreCase).toList();
        return alike.size() == 1 ? alike.getFirst() : name;
    }

    private static String listed(Set<String> models) {
        return models.stream().limit(NAMES_SHOWN).collect(Collectors.joining(", "))
                + (models.size() > NAMES_SHOWN ? " and more." : ".");
    }
}
