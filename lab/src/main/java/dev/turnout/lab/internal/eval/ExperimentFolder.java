package dev.turnout.lab.internal.eval;

import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.routing.internal.recording.RecordedMessage;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.RecordingException;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.Message;
import dev.turnout.wire.Tool;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An experiment's folder. It holds conversation text, so what we make of it is its owner's alone. */
record ExperimentFolder(Path folder) {
    static ExperimentFolder create(Path folder) throws IOException {
        Files.createDirectories(folder);
        Files.createDirectories(
                folder.resolve("runs"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new ExperimentFolder(folder);
    }

    Path journal() {
        return folder.resolve("journal.log");
    }

    /** Before the journal hears of the run, so that a run which it knows has its files. */
    void keep(PlannedRun slot, RecordedTask transcript, String log) throws IOException {
        Files.deleteIfExists(file(slot, ".jsonl"));
        Files.deleteIfExists(file(slot, ".log"));
        if (!log.isEmpty()) {
            Files.write(file(slot, ".log"), log.getBytes(StandardCharsets.UTF_8));
        }
        try {
            Files.write(file(slot, ".jsonl"), Recordings.line(transcript));
        } catch (RecordingException tooLong) {
            // The journal still has its outcome.
        }
    }

    Path file(PlannedRun slot, String ending) {
        return folder.resolve("runs").resolve(slot.key() + ending);
    }

    /** One recording for each round, since a recording has one run by each model, and replay takes its lines to be independent. */
    List<Path> writeRecordings(List<PairedRuns> trios, ArmRoutes contestants) throws IOException {
        List<Path> written = new ArrayList<>();
        Map<Integer, List<PairedRuns>> rounds =
                trios.stream().collect(Collectors.groupingBy(PairedRuns::round, TreeMap::new, Collectors.toList()));
        for (Map.Entry<Integer, List<PairedRuns>> round : rounds.entrySet()) {
            written.add(AtomicFiles.write(folder.resolve("run-" + round.getKey() + ".jsonl"), draft -> {
                try (OutputStream out = Files.newOutputStream(draft)) {
                    for (PairedRuns trio : round.getValue()) {
                        out.write(line(trio, contestants));
                    }
                }
            }));
        }
        return written;
    }

    private byte[] line(PairedRuns trio, ArmRoutes contestants) {
        try {
            return line(trio, contestants, true);
        } catch (RecordingException tooLongOrDamaged) {
            return line(trio, contestants, false);
        }
    }

    private byte[] line(PairedRuns trio, ArmRoutes contestants, boolean withMessages) {
        Map<String, Tool> tools = new LinkedHashMap<>();
        List<RecordedRun> runs = new ArrayList<>();
        for (Arm arm : Arm.values()) {
            List<RecordedMessage> messages = new ArrayList<>();
            if (withMessages) {
                Recordings.read(
                        file(new PlannedRun(trio.task(), trio.round(), contestants.get(arm)), ".jsonl"), kept -> {
                            kept.tools().forEach(tool -> tools.put(tool.name(), tool));
                            kept.runs().forEach(run -> messages.addAll(run.messages()));
                        });
            }
            runs.add(new RecordedRun(
                    contestants.get(arm).name(),
                    trio.run(arm).score(),
                    trio.run(arm).cost(),
                    trio.run(arm).checkPassed(),
                    messages));
        }
        List<Message> prompt = withMessages ? List.of() : trio.task().opening().messages();
        return Recordings.line(new RecordedTask(trio.task().id(), "eval", List.copyOf(tools.values()), prompt, runs));
    }
}
