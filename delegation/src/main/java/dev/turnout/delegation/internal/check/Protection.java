package dev.turnout.delegation.internal.check;

import dev.turnout.delegation.internal.snapshot.FileChange;
import dev.turnout.delegation.internal.snapshot.ObjectStore;
import dev.turnout.delegation.internal.snapshot.Snapshot;
import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of an attempt's changes may land. The rest could make a check pass without the work being done. */
public final class Protection {
    private static final List<String> TABLE = Resources.text(Protection.class, "protected.txt")
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList();
    private static final PathPatterns TESTS = PathPatterns.of(TABLE.stream().filter(line -> !line.startsWith("+")));
    private static final PathPatterns SETTINGS =
            PathPatterns.of(TABLE.stream().filter(line -> line.startsWith("+")).map(line -> line.substring(1)));

    /** Where letter case tells {@code DateTest.java} from {@code Latest.java}. */
    private static final Pattern TEST_CLASS =
            Pattern.compile("(?s).*(?:Tests?|IT|Spec)\\.(?:java|kt|scala|groovy|cs|swift|php)");

    /**
     * An attempt's changes, sorted.
     *
     * @param refused the paths whose changes are left out, wholly or in part
     */
    public record Diff(List<FileChange> changes, List<String> refused) {
        public List<String> paths() {
            return changes.stream().map(FileChange::path).toList();
        }

        /** With these changes in place of any to the same files. */
        public Diff and(List<FileChange> more) {
            Map<String, FileChange> all = new TreeMap<>();
            Stream.concat(changes.stream(), more.stream()).forEach(change -> all.put(change.path(), change));
            return new Diff(List.copyOf(all.values()), refused);
        }
    }

    private final Workspace workspace;
    private final List<Path> offLimits;
    private final CheckScripts scripts;
    private final @Nullable PathPatterns own;

    /** {@code globs} replace the default, unless there are none. */
    public Protection(Workspace workspace, String goal, List<String> commands, List<String> globs) throws IOException {
        this.workspace = workspace;
        this.offLimits = workspace.offLimits();
        this.scripts = new CheckScripts(workspace, goal, commands);
        this.own = globs.isEmpty() ? null : PathPatterns.of(globs.stream());
    }

    public Diff filter(Workspace.Changes changes) throws IOException {
        List<FileChange> kept = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        for (FileChange change : changes.files()) {
            FileChange allowed = isProtected(change)
                    ? null
                    : own == null && RunnerSettings.mayHold(change.path())
                            ? withoutSettings(change, changes.snapshot())
                            : change;
            if (!change.equals(allowed)) {
                refused.add(change.path());
            }
            if (allowed != null && !allowed.from().equals(allowed.to())) {
                kept.add(allowed);
            }
        }
        return new Diff(kept, refused);
    }

    /** Of what the writer of a test did, the new files that are tests or that its command names. */
    public List<FileChange> newTests(Workspace.Changes changes, String command) {
        return changes.files().stream()
                .filter(change -> !change.from().exists() && change.to().isRegularFile() && !isProtected(change))
                .filter(change -> isTest(change.path()) || command.contains(fromDirectory(change.path())))
                .toList();
    }

    private boolean isProtected(FileChange change) {
        String path = change.path();
        Path file = workspace.root().resolve(path);
        // A folder with a HEAD can be a bare repository, whose settings git obeys when it is run there.
        if (!file.startsWith(workspace.directory())
                || offLimits.stream().anyMatch(file::startsWith)
                || file.endsWith("HEAD")) {
            return true;
        }
        if (own != null) {
            return own.matches(fromDirectory(path)) || own.matches(path);
        }
        return scripts.files().contains(path)
                || SETTINGS.matches(path)
                || (change.from().exists() && isTest(path));
    }

    /** The folders above the working directory say nothing of a file: a whole project may lie under {@code tests}. */
    private boolean isTest(String path) {
        return TESTS.matches(fromDirectory(path)) || TEST_CLASS.matcher(path).matches();
    }

    private String fromDirectory(String path) {
        return workspace.directory().relativize(workspace.root().resolve(path)).toString();
    }

    private @Nullable FileChange withoutSettings(FileChange change, Snapshot after) throws IOException {
        if (change.to().exists() && !change.to().isRegularFile()) {
            return null;
        }
        ObjectStore store = workspace.store();
        String old = change.from().exists() ? store.text(workspace.original(), change.path()) : "";
        String text = change.to().exists() ? store.text(after, change.path()) : "";
        Optional<String> restored = new RunnerSettings(scripts.packageScripts()).restored(change.path(), old, text);
        if (restored.equals(Optional.of(text))) {
            return change;
        }
        return restored.isEmpty() || restored.get().isBlank() || !change.to().exists()
                ? null
                : new FileChange(change.path(), change.from(), store.rewritten(change.to(), restored.get()));
    }
}
