package dev.turnout.delegation.internal.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The paths in a working tree and in the repositories nested in it, as git lists them. Reads no file that is committed. */
final class FileListing {
    /** A blob that a file holds if git finds it unchanged and it has this size. A filter or a line end would change that. */
    record Committed(String id, long size) {}

    final NavigableSet<String> paths = new TreeSet<>();
    final Set<String> ignored = new TreeSet<>();
    final Map<String, Committed> committed = new HashMap<>();

    private final Path root;
    private final Git git;
    private final ObjectStore store;

    FileListing(Path root, Git git, ObjectStore store) throws IOException {
        this.root = root;
        this.git = git;
        this.store = store;
        list("");
    }

    private void list(String prefix) throws IOException {
        Path top = root.resolve(prefix);
        Optional<Repository> repository = Repository.at(top, git);
        if (repository.isPresent()) {
            listIndex(prefix, repository.get());
            listStatus(prefix, repository.get().git());
        } else {
            try (ObjectStore.Index empty = store.newIndex()) {
                listStatus(prefix, empty.gitIn(top));
            }
        }
    }

    private void listIndex(String prefix, Repository repository) throws IOException {
        Map<String, String> ids = new LinkedHashMap<>();
        for (String entry :
                repository.git().run("ls-files", "--stage", "-v", "-z").records()) {
            int tab = entry.indexOf('\t');
            String[] fields = entry.substring(0, tab).split(" ", -1);
            String path = prefix + entry.substring(tab + 1);
            if (fields[1].equals("160000")) {
                listNested(path + "/");
            } else if (paths.add(path)
                    && fields[0].equals("H")
                    && fields[2].length() == Blob.ABSENT.id().length()) {
                // Any other letter means that git does not look at the file, as with assume-unchanged.
                ids.put(path, fields[2]);
            }
        }
        if (ids.isEmpty()) {
            return;
        }
        store.borrow(repository.objects());
        Iterator<String> sizes = store.git()
                .feed(String.join("\n", ids.values()) + "\n", "cat-file", "--batch-check=%(objectsize)", "--buffer")
                .text()
                .lines()
                .iterator();
        ids.forEach((path, id) -> {
            String size = sizes.next();
            if (!size.endsWith("missing")) {
                committed.put(path, new Committed(id, Long.parseLong(size)));
            }
        });
    }

    private void listStatus(String prefix, Git there) throws IOException {
        Git.Result status = there.run(
                "status",
                "--porcelain",
                "-z",
                "--untracked-files=all",
                "--ignored=matching",
                "--no-renames",
                "--ignore-submodules=all");
        for (String entry : status.records()) {
            String path = prefix + entry.substring(3);
            if (entry.startsWith("!!")) {
                ignored.add(path);
            } else if (path.endsWith("/")) {
                listNested(path);
            } else if (entry.charAt(1) != ' ') {
                paths.add(path);
                committed.remove(path);
            }
        }
    }

    private void listNested(String prefix) throws IOException {
        Path folder = root.resolve(prefix);
        if (Files.isDirectory(folder, NOFOLLOW_LINKS) && folder.toRealPath().equals(folder)) {
            list(prefix);
        }
    }
}
