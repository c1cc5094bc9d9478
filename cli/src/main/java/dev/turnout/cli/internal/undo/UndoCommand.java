package dev.turnout.cli.internal.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.cli.internal.delegate.InterruptOnSignal;
import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import dev.turnout.delegation.internal.snapshot.CheckpointRecord;
import dev.turnout.delegation.internal.snapshot.FileChange;
import dev.turnout.delegation.internal.snapshot.Merge;
import dev.turnout.delegation.internal.snapshot.SnapshotArchive;
import dev.turnout.delegation.internal.snapshot.Undo;
import dev.turnout.engine.internal.Uninterrupted;
import dev.turnout.routing.ConfigException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows what changed during a call, and reverts it. */
@Command(
        name = "undo",
        description = "Show which files changed while agents worked, and put them back.",
        footer =
                "%nSnapshots are kept for 7 days. The exit status is 1 if there was something to revert and it was not.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class UndoCommand implements Callable<Integer> {
    private static final int MOST_LISTED = 200;

    private final ProcessEnvironment processEnvironment;
    private final InputStream answers;

    @Spec
    private CommandSpec spec;

    @Parameters(
            arity = "0..1",
            paramLabel = "DELEGATION_ID",
            description = "Default: the last call that changed files here.")
    private @Nullable String id;

    @Option(
            names = {"-y", "--yes"},
            description = "Revert without asking.")
    private boolean yes;

    @Option(names = "--list", description = "List the calls that can be undone, and change nothing.")
    private boolean list;

    @Option(
            names = {"-C", "--directory"},
            paramLabel = "FOLDER",
            description = "Where agents worked. Default: here.")
    private Path directory = Path.of("");

    public UndoCommand(ProcessEnvironment processEnvironment, InputStream answers) {
        this.processEnvironment = processEnvironment;
        this.answers = answers;
    }

    @Override
    public Integer call() {
        Path home = processEnvironment.home();
        SnapshotArchive archive =
                new SnapshotArchive(home, processEnvironment.environment(), List.of(home), InstantSource.system());
        PrintWriter out = spec.commandLine().getOut();
        try (ScratchSpace scratch = ScratchSpace.in(home)) {
            archive.prune();
            if (list) {
                archive.records().stream()
                        .filter(record -> !record.changedNothing())
                        .forEach(record -> out.println(heading(record)));
                return 0;
            }
            List<CheckpointRecord> records = Undo.find(archive, id, directory);
            if (records.isEmpty()) {
                throw new ConfigException(
                        (id == null
                                        ? "no call has changed files here"
                                        : "there is no snapshot of " + TerminalText.inert(id))
                                + " in the last 7 days. Snapshots are taken in git working trees; `turnout undo --list` lists them");
            }
            BufferedReader in = new BufferedReader(new InputStreamReader(answers, UTF_8));
            boolean reverted = true;
            for (CheckpointRecord record : records) {
                try (Undo undo = new Undo(archive, record, scratch.newFolder("undo-"))) {
                    reverted &= offer(undo, in, out);
                }
            }
            return reverted ? 0 : 1;
        } catch (IOException e) {
            throw new ConfigException("cannot undo: " + e.getMessage(), e);
        } finally {
            out.flush();
        }
    }

    private boolean offer(Undo undo, BufferedReader in, PrintWriter out) throws IOException {
        preview(undo, out);
        if (undo.steps().isEmpty()) {
            out.println("There is nothing to revert.");
            return undo.leftAlone().isEmpty();
        }
        if (!yes) {
            out.print("Revert these files? [y/N] ");
            out.flush();
            if (!String.valueOf(in.readLine()).strip().matches("(?i)y(es)?")) {
                out.printf("%nNothing was changed. --yes reverts without asking.%n");
                return false;
            }
        }
        String ownId = "undo_" + UUID.randomUUID().toString().substring(0, 8);
        InterruptOnSignal ctrlC = new InterruptOnSignal();
        try (ctrlC) {
            Uninterrupted.run(() -> {
                if (!undo.apply(ownId, spec.commandLine().getErr()::println)) {
                    throw new ConfigException(
                            "a file changed just now, so nothing was reverted; run the command again");
                }
            });
        } catch (UncheckedIOException e) {
            throw new ConfigException(
                    "could not revert every file: " + e.getMessage() + ". Mend that, and run the command again", e);
        }
        out.println("Reverted. `turnout undo " + ownId + "` takes that back.");
        return true;
    }

    private static void preview(Undo undo, PrintWriter out) {
        out.println(heading(undo.record()));
        List<String> lines = Stream.concat(
                        undo.leftAlone().stream().map(path -> "keep     " + path + " (edited since)"),
                        undo.steps().stream()
                                .sorted(Comparator.comparing(
                                        step -> step.change().path()))
                                .map(UndoCommand::line))
                .toList();
        lines.stream().limit(MOST_LISTED).forEach(line -> out.println("  " + TerminalText.inert(line)));
        if (lines.size() > MOST_LISTED) {
            out.println("  and " + (lines.size() - MOST_LISTED) + " more");
        }
        out.println(
                "This covers anyone's edits during the call, yours too, and no ignored files. Commits stay as they are.");
        if (undo.record().after() == null) {
            out.println("The call was killed, so the files' times tell its edits from later ones.");
        }
    }

    private static String line(Merge.Step step) {
        FileChange change = step.change();
        String action = !change.to().exists() ? "delete   " : change.from().exists() ? "revert   " : "restore  ";
        return action + change.path() + (step.merged() ? " (later edits stay)" : "");
    }

    private static String heading(CheckpointRecord record) {
        return TerminalText.inert("%s, %s, in %s: %s"
                .formatted(
                        record.id(), record.started().truncatedTo(ChronoUnit.SECONDS), record.root(), record.title()));
    }
}
