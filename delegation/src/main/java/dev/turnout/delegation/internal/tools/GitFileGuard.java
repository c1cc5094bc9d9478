package dev.turnout.delegation.internal.tools;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.delegation.internal.git.ControlFiles;
import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps the file tools, which run outside the sandbox, from changing what git runs. */
final class GitFileGuard {
    private final ToolEnvironment toolEnvironment;
    private final Cache<Path, List<Path>> controlFiles =
            Caffeine.newBuilder().maximumSize(64).build();

    GitFileGuard(ToolEnvironment toolEnvironment) {
        this.toolEnvironment = toolEnvironment;
    }

    /** Fails unless an agent may write to this real path below its working directory. */
    void check(Path root, Path path) {

        // A folder with a HEAD can be a bare repository, whose settings git obeys when it is run there.
        boolean inBareRepository = path.endsWith("HEAD")
                || Stream.iterate(
                                path.getParent(), folder -> folder != null && folder.startsWith(root), Path::getParent)
                        .anyMatch(folder -> Files.isRegularFile(folder.resolve("HEAD")));
        if (inBareRepository || isControlFile(root, path)) {
            throw new ToolFailure(root.relativize(path)
                    + " can make git run a program, so no agent may write it. Tell the user what it should hold.");
        }
    }

    private boolean isControlFile(Path root, Path path) {
        return Repository.topOf(path).map(top -> controlFiles.get(top, unused -> read(root, top))).stream()
                .flatMap(List::stream)
                .anyMatch(path::startsWith);
    }

    private List<Path> read(Path root, Path top) {
        try {
            Optional<Repository> repository =
                    Repository.at(top, Git.of(toolEnvironment.programs(root), toolEnvironment.environment()));
            return repository.isEmpty()
                    ? List.of()
                    : ControlFiles.of(repository.get(), toolEnvironment.userHome()).all().stream()
                            .filter(path -> !root.startsWith(path))
                            .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
