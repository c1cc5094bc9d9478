package dev.turnout.delegation.internal.snapshot;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A snapshot's files in a folder of their own. Whatever is done in the folder, it is never taken for a repository. */
public final class Checkout implements AutoCloseable {
    private final Snapshot base;
    private final Path folder;
    private final ObjectStore.Index index;
    private final FileTime written;

    /** {@code folder} is an empty one, by its real path. */
    public Checkout(ObjectStore store, Snapshot base, Path folder) throws IOException {
        this.base = base;
        this.folder = folder;
        this.index = store.newIndex();
        index.git().run("read-tree", base.tree());
        index.gitIn(folder).withSetting("checkout.workers", "0").run("checkout-index", "--all", "--index");
        Path marker = Files.createTempFile(folder.resolveSibling(""), "written", "");
        this.written = changeTime(marker);
    }

    public Path folder() {
        return folder;
    }

    /** Puts the snapshot's files back and removes all others. It must not have been {@linkplain #capture captured}. */
    public void reset() throws IOException {
        Folders.delete(folder.resolve(".git"));
        Git git = index.gitIn(folder);
        git.run("clean", "-ffdxq");
        // Git would read every file that is as young as its index, which is all of them.
        String touched = git.run("ls-files", "-z").records().stream()
                .filter(this::touched)
                .map(path -> path + "\0")
                .collect(Collectors.joining());
        if (!touched.isEmpty()) {
            git.feed(touched, "checkout-index", "--force", "--index", "-z", "--stdin");
        }
    }

    private boolean touched(String path) {
        try {
            return changeTime(folder.resolve(path)).compareTo(written) > 0;
        } catch (IOException gone) {
            return true;
        }
    }

    private static FileTime changeTime(Path file) throws IOException {
        return (FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS);
    }

    /** The files as they are now, without new ones that are ignored. No process may be writing to them. */
    public Snapshot capture() throws IOException {
        Git git = index.gitIn(folder);
        StringBuilder present = new StringBuilder();
        StringBuilder gone = new StringBuilder();
        for (String path : new TreeSet<>(git.run("ls-files", "-z", "--modified", "--others", "--exclude-standard")
                .records())) {
            Path file = folder.resolve(path);
            if (path.endsWith("/") || !base.covers(path)) {
                continue;
            }
            if (!WorkingTree.isReachedDirectly(file.resolveSibling(""), folder)
                    || !(Files.isSymbolicLink(file) || Files.isRegularFile(file))) {
                gone.append(path).append('\0');
            } else if (Files.isSymbolicLink(file)
                    || (Files.isReadable(file) && Files.size(file) <= WorkingTree.LARGEST_FILE)) {
                present.append(path).append('\0');
            }
        }
        git.feed(gone.toString(), "update-index", "-z", "--force-remove", "--stdin");
        git.feed(present.toString(), "update-index", "-z", "--add", "--replace", "--stdin");
        return new Snapshot(index.writeTree(), base.ignored(), base.skipped(), base.ownerOnly());
    }

    @Override
    public void close() throws IOException {
        index.close();
    }
}
