package dev.turnout.delegation.internal.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Carries an agent's commits, refs and staged changes from its {@link PrivateGitDirectory} to the user's repository. */
final class GitPublisher {
    private static final Pattern OBJECT_FILE =
            Pattern.compile("[0-9a-f]{2}/[0-9a-f]{38,62}|pack/pack-[0-9a-f]{40,64}\\.(pack|idx)");
    private static final Pattern STASH_ENTRY = Pattern.compile("\\S+ (" + GitState.OBJECT_ID + ") [^\t]*\t(.*)");
    private static final String REASON = "turnout: an agent's command";
    private static final String SUBMODULE = "160000 ";

    /** Git's own locks fail rather than wait. */
    private static final Lock ONE_AT_A_TIME = new ReentrantLock();

    private final Repository repository;
    private final Git git;
    private final Path directory;
    private final Path givenIndex;
    private final Path agentsIndex;
    private final Set<String> ownRefs = new HashSet<>();

    GitPublisher(Repository repository, Path directory, Path staging) {
        this.repository = repository;
        this.git = repository.git();
        this.directory = directory;
        this.givenIndex = staging.resolve("given-index");
        this.agentsIndex = staging.resolve("agents-index");
    }

    /** Notes the index as the agent is given it. Only the entries that it then changes are carried over. */
    void rememberIndex() throws IOException {
        copy(directory.resolve("index"), givenIndex);
    }

    void publish(GitState before, GitState after, List<String> notes) throws IOException {
        ONE_AT_A_TIME.lock();
        try {
            publishObjects();
            if (publishRefs(before, after, notes)) {
                if (!after.indexVersion().equals(before.indexVersion())
                        && !after.indexVersion().isEmpty()) {
                    publishIndex();
                }
                publishFiles(before, after);
            }
        } finally {
            ONE_AT_A_TIME.unlock();
        }
    }

    void publishStash() throws IOException {
        for (String line :
                GitState.text(directory.resolve("logs/refs/stash")).lines().toList()) {
            Matcher entry = STASH_ENTRY.matcher(line);
            if (entry.matches()) {
                git.run("stash", "store", "--quiet", "--message=" + entry.group(2), entry.group(1));
            }
        }
    }

    /** An object that exists is never replaced. A pack goes before its index, as git needs. */
    private void publishObjects() throws IOException {
        Path objects = directory.resolve("objects");
        if (!Files.isDirectory(objects, NOFOLLOW_LINKS)) {
            return;
        }
        List<Path> names;
        try (Stream<Path> files = Files.find(objects, 2, (file, attributes) -> attributes.isRegularFile())) {
            names = files.map(objects::relativize)
                    .filter(name -> OBJECT_FILE.matcher(name.toString()).matches())
                    .filter(name -> Files.notExists(repository.objects().resolve(name)))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
        for (Path name : names) {
            Path target = repository.objects().resolve(name);
            Files.createDirectories(Objects.requireNonNull(target.getParent()));
            Path draft = target.resolveSibling("tmp_obj_" + target.getFileName());
            copy(objects.resolve(name), draft);
            Files.move(draft, target, ATOMIC_MOVE);
        }
    }

    /** False if a ref could not be moved. The staged changes would then describe a commit that is not there. */
    private boolean publishRefs(GitState before, GitState after, List<String> notes) throws IOException {
        Set<String> names = new TreeSet<>(before.refs().keySet());
        names.addAll(after.refs().keySet());
        names.removeIf(
                name -> Objects.equals(before.refs().get(name), after.refs().get(name)));
        boolean moved = true;
        for (String name : names) {
            String from = before.refs().getOrDefault(name, "");
            String to = after.refs().get(name);
            if (to == null) {
                if (!ownRefs.contains(name)) {
                    notes.add(name + " is not yours to delete, so it stays");
                } else {
                    git.run("update-ref", "-d", name, from);
                }
            } else if (isCheckedOutElsewhere(name)) {
                notes.add(name + " is checked out in another worktree, so it was not moved to " + to);
                moved = false;
            } else if (git.attempt("", "update-ref", "--create-reflog", "-m", REASON, name, to, from)
                            .status()
                    != 0) {
                notes.add(name + " was moved by someone else meanwhile, so it was not moved to " + to
                        + ". Your files are as you left them; stage and commit them again");
                moved = false;
            } else if (from.isEmpty()) {
                ownRefs.add(name);
            }
        }
        return moved;
    }

    private boolean isCheckedOutElsewhere(String ref) throws IOException {
        String worktree = git.run("for-each-ref", "--count=1", "--format=%(worktreepath)", ref)
                .text();
        return !worktree.isEmpty()
                && !Path.of(worktree).equals(repository.top())
                && !Path.of(worktree).equals(repository.gitDirectory());
    }

    /**
     * Entry by entry, so that what someone else staged meanwhile stays. A new submodule is left out: the user's next
     * {@code git status} would enter it, and obey the settings that the agent wrote there.
     */
    private void publishIndex() throws IOException {
        copy(directory.resolve("index"), agentsIndex);
        Map<String, String> before = entries(givenIndex);
        Map<String, String> after = entries(agentsIndex);
        after.entrySet()
                .removeIf(entry -> entry.getValue().contains(SUBMODULE)
                        && !before.getOrDefault(entry.getKey(), "").startsWith(SUBMODULE));
        StringBuilder removals = new StringBuilder();
        StringBuilder additions = new StringBuilder();
        before.forEach((path, lines) -> {
            if (!lines.equals(after.get(path))) {
                removals.append("0 ")
                        .append(lines.split(" ", 3)[1])
                        .append('\t')
                        .append(path)
                        .append('\0');
            }
        });
        after.forEach((path, lines) -> additions.append(lines.equals(before.get(path)) ? "" : lines));
        if (!removals.isEmpty() || !additions.isEmpty()) {
            git.feed(removals.toString() + additions, "update-index", "-z", "--index-info");
            git.attempt("", "update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh");
        }
    }

    /** For each path, its lines in the form that {@code update-index} reads. A conflict has several. */
    private Map<String, String> entries(Path index) throws IOException {
        Map<String, String> entries = new TreeMap<>();
        for (String line : git.withVariable("GIT_INDEX_FILE", index)
                .run("ls-files", "--stage", "-z")
                .records()) {
            entries.merge(line.substring(line.indexOf('\t') + 1), line + "\0", String::concat);
        }
        return entries;
    }

    private void publishFiles(GitState before, GitState after) throws IOException {
        for (String name : GitState.FILES) {
            String text = after.files().get(name);
            if (Objects.equals(text, before.files().get(name))) {
                continue;
            }
            if (name.equals("HEAD")) {
                publishHead(String.valueOf(text).strip());
            } else if (text == null) {
                Files.deleteIfExists(repository.gitDirectory().resolve(name));
            } else {
                Files.writeString(repository.gitDirectory().resolve(name), text);
            }
        }
    }

    private void publishHead(String head) throws IOException {
        if (head.startsWith("ref: refs/heads/")) {
            git.run("symbolic-ref", "-m", REASON, "HEAD", head.substring("ref: ".length()));
        } else if (head.matches(GitState.OBJECT_ID)) {
            git.run("update-ref", "--no-deref", "-m", REASON, "HEAD", head);
        }
    }

    private static void copy(Path agentsFile, Path target) throws IOException {
        try (InputStream in = Files.newInputStream(agentsFile, NOFOLLOW_LINKS)) {
            Files.copy(in, target, REPLACE_EXISTING);
        }
    }
}
