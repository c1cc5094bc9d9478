package dev.turnout.delegation.internal.check;

import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.git.ControlFiles;
import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.sandbox.PrivateCopy;
import dev.turnout.delegation.internal.sandbox.Sandbox;
import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import dev.turnout.delegation.internal.snapshot.Blob;
import dev.turnout.delegation.internal.snapshot.Checkout;
import dev.turnout.delegation.internal.snapshot.FileChange;
import dev.turnout.delegation.internal.snapshot.Merge;
import dev.turnout.delegation.internal.snapshot.ObjectStore;
import dev.turnout.delegation.internal.snapshot.Snapshot;
import dev.turnout.delegation.internal.snapshot.WorkingTree;
import dev.turnout.delegation.internal.tools.CommandResult;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.delegation.internal.tools.Toolsets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's files as they were when a checked task began, and private copies of them. */
public final class Workspace implements AutoCloseable {
    private final AgentRuntime host;
    private final Path directory;
    private final Path folder;
    private final WorkingTree tree;
    private final ObjectStore store;
    private final Snapshot original;
    private final List<String> paths;
    private final Optional<Repository> repository;

    /** The files on which the first check ran. Resetting them for the first attempt is far quicker than a new copy. */
    private @Nullable Checkout spare;

    private boolean modelHasWorked;

    /** One copy, which closing deletes. */
    public final class Copy implements AutoCloseable {
        private final Path home;
        private final Checkout checkout;
        private final PrivateCopy view;

        private Copy(Snapshot base, ToolPolicy policy) throws IOException {
            this.checkout = checkOut(base);
            Path files = checkout.folder();
            this.home = files.resolveSibling("");
            List<Path> mounted = new IgnoredFiles(tree, files, policy.sandboxed())
                    .provide(base, host.toolEnvironment().programs(root()));
            this.view = new PrivateCopy(root(), files, mounted);
            Files.createDirectories(view.inCopy(directory));
            if (!policy.sandboxed() && repository.isPresent()) {
                lendHistory(repository.get(), files);
            }
        }

        public PrivateCopy view() {
            return view;
        }

        /** What has been done in it. No process may be running there. */
        public Changes changes() throws IOException {
            Snapshot now = checkout.capture();
            return new Changes(
                    now,
                    store.changes(original, now).stream()
                            .filter(change ->
                                    !IgnoredFiles.CACHE.matcher(change.path()).find())
                            .toList());
        }

        @Override
        public void close() throws IOException {
            if (!checkout.equals(spare)) {
                checkout.close();
                ScratchSpace.discard(home);
            }
        }
    }

    /** How a copy differs from the original. */
    public record Changes(Snapshot snapshot, List<FileChange> files) {}

    private Workspace(AgentRuntime host, Path directory, Path root, Path folder) throws IOException {
        this.host = host;
        this.directory = directory;
        this.folder = folder;
        this.tree = host.snapshots().workingTree(root);
        this.store = new ObjectStore(folder.resolve("git"), tree.git());
        this.original = tree.capture(store);
        this.paths = store.paths(original);
        this.repository = Repository.at(root, tree.git());
        if (repository.isPresent()) {
            store.ignoreInCopies(
                    repository.get().excludes(host.toolEnvironment().userHome()), paths);
        }
    }

    /** Takes the files of the git working tree around a directory, or outside git those of the directory. */
    public static Workspace open(AgentRuntime host, Path directory) throws IOException {
        Path real = directory.toRealPath();
        if (Sandbox.holdsHome(real, host.toolEnvironment().userHome())) {
            throw new IOException("a checked task copies its working directory, and " + real
                    + " holds the user's home; start in a project's folder");
        }
        Path folder = host.toolEnvironment().scratch().newFolder("task-");
        try {
            return new Workspace(host, real, rootOf(host, real), folder);
        } catch (IOException | RuntimeException e) {
            ScratchSpace.discard(folder);
            throw e;
        }
    }

    /** A folder that its repository ignores stands alone, as does one in a repository of the whole home. */
    static Path rootOf(AgentRuntime host, Path directory) throws IOException {
        Path top = Repository.topOf(directory).orElse(directory);
        if (top.equals(directory)
                || Sandbox.holdsHome(top, host.toolEnvironment().userHome())) {
            return directory;
        }
        Optional<Repository> repository =
                Repository.at(top, host.snapshots().workingTree(top).git());
        boolean covered = repository.isPresent()
                && repository
                                .get()
                                .git()
                                .attempt("", "check-ignore", "--quiet", directory + "/")
                                .status()
                        != 0;
        return covered ? top : directory;
    }

    /** The real path that the snapshots' paths start from. */
    public Path root() {
        return tree.root();
    }

    /** The real path of the working directory. */
    public Path directory() {
        return directory;
    }

    public Snapshot original() {
        return original;
    }

    public Copy copy(ToolPolicy policy) throws IOException {
        modelHasWorked = true;
        return new Copy(original, policy);
    }

    /** Why a check under this policy could not be held to a copy, if it could not. */
    public Optional<String> objection(ToolPolicy policy, String command) throws IOException {
        Optional<String> general = host.toolboxes().objection(policy, root());
        if (general.isPresent() || policy.sandboxed()) {
            return general;
        }
        List<Path> all = Stream.concat(
                        IgnoredFiles.paths(tree, original).stream(),
                        paths.stream().map(root()::resolve))
                .toList();
        return new LinksToOriginal(
                        root(),
                        host.toolEnvironment().environment(),
                        host.toolEnvironment().userHome())
                .find(command, all)
                .map(link ->
                        "with terminal.backend `local`, the check could test your own files and not the attempt's copy, because "
                                + link + ". Remove that setting, so that commands run in the sandbox");
    }

    /** Runs a command on a fresh copy of a snapshot with these changes. */
    CommandResult run(
            String command, Snapshot base, List<FileChange> changes, ToolPolicy policy, CancellationToken cancellation)
            throws IOException {
        try (Copy copy = new Copy(base, policy)) {
            if (!changes.isEmpty()) {
                Merge merge = new Merge(
                        changes, Set.of(), copy.view().folder(), store, Files.createTempDirectory(copy.home, "merge-"));
                if (!merge.conflicts().isEmpty() || !merge.apply()) {
                    return new CommandResult(
                            OptionalInt.empty(),
                            "the changes clash with other files at " + String.join(", ", merge.conflicts()));
                }
            }
            // A copy in which a model's code has run is never used again.
            spare = changes.isEmpty() && base.equals(original) && !modelHasWorked ? copy.checkout : null;
            ToolAccess access = ToolAccess.inCopy(copy.view(), directory, false, Toolsets.ALL);
            return cancellation
                    .interrupting(() -> host.toolboxes().run(policy, access, command, policy.timeoutSeconds()))
                    .orElse(new CommandResult(OptionalInt.empty(), "it was stopped"));
        }
    }

    /** The user's files as they are now. */
    Snapshot captureNow() throws IOException {
        return tree.capture(store);
    }

    /** Changes fitted to the user's files as they are now. */
    Merge merge(List<FileChange> changes) throws IOException {
        return new Merge(changes, Set.of(), root(), store, Files.createTempDirectory(folder, "merge-"));
    }

    /** The paths that no change may touch: Turnout's own files, and those that tell git what to run. */
    List<Path> offLimits() throws IOException {
        List<Path> limits = new ArrayList<>(tree.hidden());
        if (repository.isPresent()) {
            limits.addAll(
                    ControlFiles.of(repository.get(), host.toolEnvironment().userHome())
                            .all());
        }
        limits.removeIf(root()::startsWith);
        return limits;
    }

    List<String> paths() {
        return paths;
    }

    public ObjectStore store() {
        return store;
    }

    @Override
    public void close() {
        ScratchSpace.discard(folder);
    }

    private Checkout checkOut(Snapshot base) throws IOException {
        Checkout used = spare;
        spare = null;
        if (used != null) {
            try {
                used.reset();
                return used;
            } catch (IOException leftSomethingReadOnly) {
                ScratchSpace.discard(used.folder().resolveSibling(""));
            }
        }
        // Some tools name a project after its folder.
        Path files = Files.createTempDirectory(folder, "copy-").resolve(String.valueOf(root().getFileName()));
        return new Checkout(store, base, Files.createDirectory(files));
    }

    /** Outside a sandbox, a copy gets a repository of its own that reads the user's objects. */
    private void lendHistory(Repository users, Path files) throws IOException {
        Git git = tree.git().in(files);
        git.run("init", "--quiet", "--template=");
        Files.writeString(
                Files.createDirectories(files.resolve(".git/objects/info")).resolve("alternates"),
                users.objects() + "\n");
        String head = users.git()
                .attempt("", "rev-parse", "--quiet", "--verify", "HEAD")
                .text();
        if (head.length() == Blob.ABSENT.id().length()) {
            git.run("update-ref", "HEAD", head);
            git.run("read-tree", "HEAD");
        }
    }
}
