package dev.turnout.delegation.internal.check;

import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.sandbox.Sandbox;
import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import dev.turnout.delegation.internal.snapshot.FileChange;
import dev.turnout.delegation.internal.snapshot.ObjectStore;
import dev.turnout.delegation.internal.snapshot.Snapshot;
import dev.turnout.delegation.internal.snapshot.WorkingTree;
import dev.turnout.delegation.internal.tools.ToolAccess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds what each child of one call changed in place, by comparing snapshots from before its first write and after its
 * last. Nothing tells whose command changed a file, so a child's changes include those of commands that ran meanwhile.
 */
public final class ChangeLog implements AutoCloseable {
    private static final Set<String> FILE_TOOLS = Set.of("write_file", "patch");

    /** What one child changed. The patch is null if there is none. */
    public record Changed(List<String> paths, @Nullable Path patch) {}

    private final AgentRuntime host;
    private final Map<Path, ObjectStore> stores = new HashMap<>();
    private final Set<Path> writtenByFileTools = ConcurrentHashMap.newKeySet();
    private @Nullable Path folder;

    public ChangeLog(AgentRuntime host) {
        this.host = host;
    }

    /** Follows one child's writing. One thread uses it. */
    public final class Watch implements ToolAccess.Writes {
        private final Path directory;
        private final ToolAccess.Writes next;
        private final Set<Path> written = new TreeSet<>();
        private @Nullable Path root;
        private @Nullable Snapshot before;
        private boolean ranCommands;

        private Watch(Path directory, ToolAccess.Writes next) {
            this.directory = directory;
            this.next = next;
        }

        @Override
        public void before(String tool) throws IOException {
            next.before(tool);
            ranCommands |= !FILE_TOOLS.contains(tool);
            if (root == null) {
                root = Workspace.rootOf(host, directory.toRealPath());
                WorkingTree tree = host.snapshots().workingTree(root);
                if (tree.git().installed()
                        && !Sandbox.holdsHome(root, host.toolEnvironment().userHome())) {
                    before = tree.capture(store(tree));
                }
            }
        }

        @Override
        public void wrote(Path file) {
            written.add(file);
            writtenByFileTools.add(file);
        }

        /** Call once the child's processes have ended. */
        public Changed finish(Path patch) throws IOException {
            Path top = root;
            if (top == null) {
                return new Changed(List.of(), null);
            }
            Snapshot start = before;
            Set<String> paths = new TreeSet<>();
            written.stream()
                    .map(file -> top.relativize(file).toString())
                    .filter(path -> start == null || !start.covers(path))
                    .forEach(paths::add);
            if (start == null) {
                return new Changed(List.copyOf(paths), null);
            }
            WorkingTree tree = host.snapshots().workingTree(top);
            ObjectStore store = store(tree);
            Snapshot end = tree.captureAfter(start, store);
            List<FileChange> changes = store.changes(start, end).stream()
                    .filter(change -> isOwn(top.resolve(change.path())))
                    .toList();
            changes.forEach(change -> paths.add(change.path()));
            written.stream()
                    .map(file -> top.relativize(file).toString())
                    .filter(path -> !end.covers(path))
                    .forEach(paths::add);
            if (!changes.isEmpty()) {
                store.writePatch(changes, patch);
            }
            return new Changed(List.copyOf(paths), changes.isEmpty() ? null : patch);
        }

        private boolean isOwn(Path file) {
            return written.contains(file)
                    || (ranCommands
                            && !writtenByFileTools.contains(file)
                            && !IgnoredFiles.CACHE
                                    .matcher(file.toString().replace("/.worktrees/", "/"))
                                    .find());
        }
    }

    /** {@code next} hears of each write first. */
    public Watch watch(Path directory, ToolAccess.Writes next) {
        return new Watch(directory, next);
    }

    @Override
    public synchronized void close() {
        if (folder != null) {
            ScratchSpace.discard(folder);
        }
    }

    private synchronized ObjectStore store(WorkingTree tree) throws IOException {
        if (folder == null) {
            folder = host.toolEnvironment().scratch().newFolder("changes-");
        }
        ObjectStore store = stores.get(tree.root());
        if (store == null) {
            store = new ObjectStore(folder.resolve("git-" + stores.size()), tree.git());
            stores.put(tree.root(), store);
        }
        return store;
    }
}
