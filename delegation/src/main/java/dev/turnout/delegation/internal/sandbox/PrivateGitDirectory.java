package dev.turnout.delegation.internal.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.turnout.delegation.internal.git.GitConfig;
import dev.turnout.delegation.internal.git.Repository;
import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a sandbox has in place of a repository's git directory.
 *
 * <p>Many files in a git directory make git run a program, and not all of them can be made read-only, because some do
 * not exist yet. So commands never see the real one. They get a directory of their own, which borrows the real objects
 * read-only. Before each command it is brought up to date, and afterwards {@link GitPublisher} carries over the commits,
 * refs and staged changes, and nothing else. No command can therefore plant a hook or a setting, read a token in a
 * remote's address, or destroy the history.
 */
final class PrivateGitDirectory {
    /** These run programs, but only inside the sandbox, and commits would differ from the user's own without them. */
    private static final Pattern ALSO_KEPT = Pattern.compile("core\\.hookspath|filter\\..+");

    private final Repository repository;
    private final Path staging;
    private final Path directory;
    private final GitPublisher publisher;
    private GitState real = new GitState(Map.of(), Map.of(), "");
    private GitState given = real;

    /** {@code folder} is empty and out of the sandbox's sight. */
    PrivateGitDirectory(Repository repository, Path folder, Path userHome) throws IOException {
        this.repository = repository;
        this.staging = folder;
        this.directory = folder.resolve("git");
        this.publisher = new GitPublisher(repository, directory, folder);
        for (String name : List.of("objects/info", "objects/pack", "info", "refs")) {
            Files.createDirectories(directory.resolve(name));
        }
        Files.writeString(directory.resolve("objects/info/alternates"), borrowedObjects() + "\n");
        Files.writeString(directory.resolve("info/exclude"), repository.excludes(userHome));
        Files.writeString(directory.resolve("config"), settings());
        copyIfPresent(repository.commonDirectory(), "shallow");
        copyIfPresent(repository.commonDirectory(), "info/attributes");
        copyIfPresent(repository.gitDirectory(), "info/sparse-checkout");
        refresh();
    }

    Repository repository() {
        return repository;
    }

    /** With {@code shared}, large files that a command stages reach the user's Git LFS store. */
    void mount(Mounts mounts, boolean shared) throws IOException {
        Path place = repository.gitDirectory();
        mounts.writable(directory, place);
        if (isObjectStore(repository.objects())) {
            mounts.readOnly(repository.objects(), borrowedObjects());
        }
        for (String line : GitState.text(repository.objects().resolve("info/alternates"))
                .lines()
                .toList()) {
            if (line.startsWith("/") && isObjectStore(Path.of(line))) {
                mounts.readOnly(Path.of(line));
            }
        }
        Path hooks = repository.commonDirectory().resolve("hooks");
        if (Files.isDirectory(hooks, NOFOLLOW_LINKS)) {
            mounts.readOnly(hooks, place.resolve("hooks"));
        }
        Path largeFiles = repository.commonDirectory().resolve("lfs");
        if (shared && Files.isDirectory(largeFiles, NOFOLLOW_LINKS)) {
            mounts.writable(largeFiles, place.resolve("lfs"));
        }
    }

    /** Takes over whatever the user or another agent has done to the repository. */
    void refresh() throws IOException {
        GitState now = GitState.of(repository);
        if (now.equals(real)) {
            return;
        }
        if (!now.refs().equals(given.refs())) {
            replace("packed-refs", now.packedRefs());
            for (String kind : List.of("heads", "tags", "remotes", "notes")) {
                removeLooseRefs(kind);
            }
        }
        for (String name : GitState.FILES) {
            String text = now.files().get(name);
            if (text == null) {
                Files.deleteIfExists(directory.resolve(name));
            } else {
                replace(name, text);
            }
        }
        if (!now.indexVersion().equals(real.indexVersion())
                && !now.indexVersion().isEmpty()) {
            replaceIndex();
        }
        real = now;
        given = GitState.in(directory);
    }

    /** Carries what the last command did over to the repository, and returns a note for each thing that could not be. */
    List<String> publish() throws IOException {
        GitState now = GitState.in(directory);
        if (now.equals(given)) {
            return List.of();
        }
        List<String> notes = new ArrayList<>();
        try {
            publisher.publish(given, now, notes);
        } catch (IOException e) {
            notes.add("what this command did in git did not reach the repository (" + e.getMessage() + ")");
        }
        given = now;
        real = new GitState(Map.of(), Map.of(), "");
        return notes;
    }

    /** A stash that was never popped holds work, which would otherwise end with the sandbox. */
    void publishStash() throws IOException {
        publisher.publishStash();
    }

    private Path borrowedObjects() {
        return Path.of("/run/turnout").resolve(staging.getFileName()).resolve("objects");
    }

    /** In a repository that an agent made, the name may be a link to anything. */
    private static boolean isObjectStore(Path path) throws IOException {
        return Files.isDirectory(path) && path.toRealPath().endsWith("objects");
    }

    private String settings() {
        return GitConfig.text(repository.config().settings().stream()
                        .filter(setting -> setting.inert()
                                || ALSO_KEPT.matcher(setting.key()).matches())
                        .filter(setting -> !setting.key().matches("core\\.bare|extensions\\.refstorage")))
                + "[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n";
    }

    private void copyIfPresent(Path from, String name) throws IOException {
        String text = GitState.text(from.resolve(name));
        if (!text.isEmpty()) {
            Files.writeString(directory.resolve(name), text);
        }
    }

    /** By renaming, since a command that is still running could have put a link in the file's place. */
    private void replace(String name, String text) throws IOException {
        Files.move(Files.writeString(staging.resolve("draft"), text), directory.resolve(name), ATOMIC_MOVE);
    }

    private void removeLooseRefs(String kind) throws IOException {
        Path refs = directory.resolve("refs");
        if (Files.isDirectory(refs, NOFOLLOW_LINKS) && Files.exists(refs.resolve(kind), NOFOLLOW_LINKS)) {
            Folders.delete(Files.move(refs.resolve(kind), staging.resolve("removed"), ATOMIC_MOVE));
        }
    }

    /** The index keeps its time, by which git knows which of its entries to doubt. */
    private void replaceIndex() throws IOException {
        try (DirectoryStream<Path> parts =
                Files.newDirectoryStream(repository.gitDirectory(), "{index,sharedindex.*}")) {
            for (Path part : parts) {
                Path draft =
                        Files.copy(part, staging.resolve("draft"), COPY_ATTRIBUTES, REPLACE_EXISTING, NOFOLLOW_LINKS);
                Files.move(draft, directory.resolve(part.getFileName()), ATOMIC_MOVE);
            }
        }
        publisher.rememberIndex();
    }
}
