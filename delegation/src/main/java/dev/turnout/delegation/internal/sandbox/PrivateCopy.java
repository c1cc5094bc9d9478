package dev.turnout.delegation.internal.sandbox;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A copy of the user's folder. A sandbox shows it at the original's path, so that whatever points there, such as an
 * editable install, reaches the copy.
 *
 * @param mounted large ignored paths of the original, which the copy lacks. A sandbox shows each, and keeps what is
 *     written to a folder to itself
 */
public record PrivateCopy(Path original, Path folder, List<Path> mounted) {
    /** Where a path of the original lies in the copy. Any other path stays as it is. */
    public Path inCopy(Path path) {
        return path.startsWith(original) ? folder.resolve(original.relativize(path)) : path;
    }

    /** The reverse of {@link #inCopy}. */
    public Path inOriginal(Path path) {
        return path.startsWith(folder) ? original.resolve(folder.relativize(path)) : path;
    }

    void mount(Mounts mounts) throws IOException {
        mounts.writable(folder, original);
        for (Path path : mounted) {
            // An agent may have put a link in the way, which would lead the mount elsewhere.
            if (Files.exists(path)
                    && Files.exists(inCopy(path))
                    && inCopy(path).toRealPath().equals(inCopy(path))) {
                if (Files.isDirectory(path)) {
                    mounts.overlay(path);
                } else {
                    mounts.readOnly(path);
                }
            }
        }
    }

    /** Git works on the user's history, and nothing that it does is carried over. */
    void mountGit(Mounts mounts, Git git, Path staging, Path userHome) throws IOException {
        Optional<Repository> repository = Repository.at(original, git);
        if (repository.isPresent()) {
            new PrivateGitDirectory(repository.get(), Files.createTempDirectory(staging, "git-"), userHome)
                    .mount(mounts, false);
            if (Files.isRegularFile(original.resolve(".git"))) {
                mounts.readOnly(original.resolve(".git"));
            }
        }
    }
}
