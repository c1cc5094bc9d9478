package dev.turnout.delegation.internal.sandbox;

import dev.turnout.delegation.internal.git.ControlFiles;
import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The git repositories that a sandbox can reach. Commands can work in them, and cannot change what git runs outside. */
final class SandboxRepositories {
    /** Each costs a run of git before every command. Any further ones can be read, but not committed to. */
    private static final int MOST_WRITABLE = 9;

    private final Path root;
    private final Path userHome;
    private final Consumer<String> warnings;
    private final NestedRepositories nested;
    private final List<PrivateGitDirectory> writable = new ArrayList<>();

    SandboxRepositories(Sandbox.Spec spec, TrustedPrograms programs, Git git, Path folder, Consumer<String> warnings)
            throws IOException {
        this.root = spec.directory();
        this.userHome = spec.userHome();
        this.warnings = warnings;
        this.nested = new NestedRepositories(root, spec.hidden(), programs, git);
        Set<Path> tops = new LinkedHashSet<>();
        Repository.topOf(root).ifPresent(tops::add);
        nested.existing().stream()
                .filter(path -> path.endsWith(".git") && !root.relativize(path).startsWith(Repository.WORKTREES))
                .forEach(path -> tops.add(path.resolveSibling("")));
        for (Path top : tops) {
            if (writable.size() < MOST_WRITABLE && !Sandbox.holdsHome(top, userHome)) {
                Optional<Repository> repository = Repository.at(top, git);
                if (repository.isPresent()) {
                    writable.add(new PrivateGitDirectory(
                            repository.get(), Files.createTempDirectory(folder, "git-"), userHome));
                }
            }
        }
    }

    void mount(Mounts mounts) throws IOException {
        for (Path path : nested.existing()) {
            pin(mounts, path);
        }
        for (PrivateGitDirectory directory : writable) {
            Repository repository = directory.repository();
            if (!repository.top().startsWith(root)) {
                // Without the rest of the tree, git would take it for deleted, and commit that.
                mounts.readOnly(repository.top());
            }
            directory.mount(mounts, true);
            ControlFiles control = ControlFiles.of(repository, userHome);
            control.createWithin(root);
            for (Path path : control.all()) {
                pin(mounts, path);
            }
        }
    }

    void refresh() throws IOException {
        for (PrivateGitDirectory directory : writable) {
            directory.refresh();
        }
    }

    List<String> publish() throws IOException {
        List<String> notes = new ArrayList<>();
        for (PrivateGitDirectory directory : writable) {
            notes.addAll(directory.publish());
        }
        nested.disarmTop().forEach(path -> notes.add(setAside(path)));
        return notes;
    }

    /** After the shell has ended, so that no process can undo it. */
    void close() {
        try {
            nested.disarmAll().forEach(path -> warnings.accept(setAside(path)));
            for (PrivateGitDirectory directory : writable) {
                directory.publish().forEach(warnings);
                directory.publishStash();
            }
        } catch (IOException | UncheckedIOException e) {
            warnings.accept("could not finish with the git repositories in " + root + ": " + e.getMessage());
        }
    }

    private void pin(Mounts mounts, Path path) throws IOException {
        if (path.startsWith(root) && !path.equals(root) && !Files.isSymbolicLink(path)) {

            mounts.readOnly(path);
            mounts.pinFoldersAbove(path, root);
        }
    }

    private static String setAside(Path path) {
        return "a new repository could have made git run a program outside the sandbox, so that part is now " + path;
    }
}
