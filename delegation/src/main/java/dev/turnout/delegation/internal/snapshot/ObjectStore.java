package dev.turnout.delegation.internal.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A bare git repository of Turnout's own, which holds snapshots. No attribute or setting of the user's applies in it. */
public final class ObjectStore {
    private static final String IGNORED = Resources.text(ObjectStore.class, "ignored.txt");
    private static final String LATEST = "refs/latest";
    private static final String AS_THEY_ARE = "* -text -eol -filter -ident -working-tree-encoding !diff !merge\n";

    private final Path folder;
    private final Git git;
    private final Set<Path> borrowed = ConcurrentHashMap.newKeySet();

    /** A temporary index. */
    final class Index implements AutoCloseable {
        private final Path file = folder.resolve("index-" + UUID.randomUUID());

        Git git() {
            return ObjectStore.this.git().withVariable("GIT_INDEX_FILE", file);
        }

        Git gitIn(Path workingTree) {
            return git().in(workingTree).withVariable("GIT_WORK_TREE", workingTree);
        }

        void put(String entries) throws IOException {
            git().feed(entries, "update-index", "-z", "--add", "--replace", "--index-info");
        }

        String writeTree() throws IOException {
            return git().run("write-tree", "--missing-ok").text();
        }

        @Override
        public void close() throws IOException {
            Files.deleteIfExists(file);
        }
    }

    /** Opens the store in a folder, and makes it if it is not there. */
    public ObjectStore(Path folder, Git usersGit) throws IOException {
        this.folder = folder;
        this.git = usersGit.withVariable("GIT_DIR", folder)
                .withVariable("GIT_CONFIG_GLOBAL", "/dev/null")
                .withVariable("GIT_CONFIG_NOSYSTEM", "1")
                .withVariable("GIT_LITERAL_PATHSPECS", "1")
                .withSetting("core.compression", "1")
                .withSetting("core.quotePath", "false")
                .withSetting("checkout.workers", "0");
        if (Files.notExists(folder.resolve("HEAD"))) {
            for (String name : List.of("objects/pack", "refs", "info")) {
                Files.createDirectories(folder.resolve(name));
            }
            Files.writeString(folder.resolve("info/attributes"), AS_THEY_ARE);
            Files.writeString(folder.resolve("info/exclude"), IGNORED);
            Files.writeString(folder.resolve("HEAD"), "ref: refs/heads/main\n");
        }
    }

    /** The paths that differ, in order. One that either snapshot does not cover is left out. */
    public List<FileChange> changes(Snapshot from, Snapshot to) throws IOException {
        List<String> records = git().run("diff-tree", "-r", "-z", "--no-renames", from.tree(), to.tree())
                .records();
        List<FileChange> changes = new ArrayList<>();
        for (int i = 0; i < records.size(); i += 2) {
            String[] fields = records.get(i).substring(1).split(" ", -1);
            String path = records.get(i + 1);
            if (from.covers(path) && !to.skipped().contains(path)) {
                changes.add(new FileChange(path, new Blob(fields[0], fields[2]), new Blob(fields[1], fields[3])));
            }
        }
        return changes;
    }

    /** Every path of a snapshot. */
    public List<String> paths(Snapshot snapshot) throws IOException {
        return git().run("ls-tree", "-r", "-z", "--name-only", snapshot.tree()).records();
    }

    /** The content of a file in a snapshot, with a character for each byte. */
    public String text(Snapshot snapshot, String path) throws IOException {
        return new String(
                git().run("cat-file", "blob", snapshot.tree() + ":" + path).output(), ISO_8859_1);
    }

    /** A file like this one, with other content, which has a character for each byte. */
    public Blob rewritten(Blob file, String text) throws IOException {
        Path draft = Files.writeString(folder.resolve("draft-" + UUID.randomUUID()), text, ISO_8859_1);
        try {
            return new Blob(
                    file.mode(),
                    git().run("hash-object", "-w", "--no-filters", draft.toString())
                            .text());
        } finally {
            Files.delete(draft);
        }
    }

    /** Writes changes as a patch that {@code git apply} takes. */
    public void writePatch(List<FileChange> changes, Path file) throws IOException {
        git().run(
                        "diff-tree",
                        "-p",
                        "--binary",
                        "--no-renames",
                        "--output=" + file,
                        treeOf(changes, FileChange::from),
                        treeOf(changes, FileChange::to));
    }

    /**
     * Makes the copies of a repository's snapshot ignore what the repository does. What tools leave behind is ignored
     * too, unless the snapshot has files of that name, which are then the project's own.
     */
    public void ignoreInCopies(String patterns, List<String> paths) throws IOException {
        Set<String> folders = paths.stream()
                .flatMap(path ->
                        Stream.of(path.substring(0, path.lastIndexOf('/') + 1).split("(?<=/)")))
                .collect(Collectors.toSet());
        String leftovers =
                IGNORED.lines().filter(line -> !folders.contains(line)).collect(Collectors.joining("\n"));
        Files.writeString(folder.resolve("info/exclude"), leftovers + "\n" + patterns);
    }

    private String treeOf(List<FileChange> changes, Function<FileChange, Blob> side) throws IOException {
        try (Index index = newIndex()) {
            index.put(changes.stream()
                    .filter(change -> side.apply(change).exists())
                    .map(change -> side.apply(change).indexEntry(change.path()))
                    .collect(Collectors.joining()));
            return index.writeTree();
        }
    }

    /** Writes these files, and no others, into a new folder. */
    void export(Map<String, Blob> files, Path target) throws IOException {
        Files.createDirectories(target);
        try (Index index = newIndex()) {
            index.put(files.entrySet().stream()
                    .filter(file -> file.getValue().exists())
                    .map(file -> file.getValue().indexEntry(file.getKey()))
                    .collect(Collectors.joining()));
            index.gitIn(target).run("checkout-index", "--all");
        }
    }

    /** Holds on to a snapshot under a name, with its own copy of whatever was borrowed for it. */
    void keep(String name, Snapshot snapshot) throws IOException {
        String latest =
                git.attempt("", "rev-parse", "--quiet", "--verify", LATEST).text();
        if (!latest.equals(snapshot.tree())) {
            String revisions = snapshot.tree() + "\n" + (latest.isEmpty() ? "" : "^" + latest + "\n");
            String packs = folder.resolve("objects/pack/pack").toString();
            git().feed(revisions, "pack-objects", "--quiet", "--revs", "--window=0", packs);
            git.run("prune-packed", "--quiet");
        }
        git.feed(
                "update refs/%s %s\nupdate %s %s\n".formatted(name, snapshot.tree(), LATEST, snapshot.tree()),
                "update-ref",
                "--stdin");
    }

    /** Lets go of the snapshots under these names, and deletes the content that no other has. */
    void drop(List<String> names) throws IOException {
        git.feed(
                names.stream().map(name -> "delete refs/" + name + "\n").collect(Collectors.joining()),
                "update-ref",
                "--stdin");
        git.run("repack", "-a", "-d", "-q", "--window=0", "--no-write-bitmap-index");
        git.run("prune", "--expire=now");
    }

    /** Lets the store read a repository's objects, so that files that are committed need not be read again. */
    void borrow(Path objects) {
        borrowed.add(objects);
    }

    Index newIndex() {
        return new Index();
    }

    Git git() {
        return git.withVariable(
                "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                borrowed.stream()
                        .map(path -> '"' + path.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                        .collect(Collectors.joining(":")));
    }
}
