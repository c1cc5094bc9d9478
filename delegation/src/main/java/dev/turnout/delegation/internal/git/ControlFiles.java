package dev.turnout.delegation.internal.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What tells git which programs to run, and lies outside the git directory: a folder of hooks, the scripts that hooks
 * are links to, and included settings. No agent may change these.
 */
public record ControlFiles(List<Path> folders, List<Path> files) {
    public static ControlFiles of(Repository repository, Path userHome) throws IOException {
        Path hooks = repository
                .config()
                .get("core.hookspath")
                .map(path -> path.startsWith("~/")
                        ? userHome.resolve(path.substring(2))
                        : repository.top().resolve(path))
                .orElse(repository.commonDirectory().resolve("hooks"))
                .normalize();
        List<Path> files = new ArrayList<>();
        repository
                .config()
                .files()
                .forEach(file -> files.add(repository.top().resolve(file).normalize()));
        if (Files.isDirectory(hooks)) {
            hooks = hooks.toRealPath();
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(hooks)) {
                for (Path hook : entries) {
                    if (Files.isSymbolicLink(hook) && Files.exists(hook)) {
                        files.add(hook.toRealPath());
                    }
                }
            }
        }
        // Husky's hooks only run the scripts in the folder above them.
        List<Path> folders = new ArrayList<>(List.of(hooks.endsWith(".husky/_") ? hooks.resolveSibling("") : hooks));
        folders.removeIf(path -> path.startsWith(repository.commonDirectory()));
        files.removeIf(path -> path.startsWith(repository.commonDirectory()));
        return new ControlFiles(List.copyOf(folders), List.copyOf(files));
    }

    public List<Path> all() {
        return Stream.concat(folders.stream(), files.stream()).toList();
    }

    /** Makes the missing ones, empty. Only what exists can be made read-only. */
    public void createWithin(Path root) throws IOException {
        for (Path folder : folders) {
            if (folder.startsWith(root) && Files.notExists(folder, NOFOLLOW_LINKS)) {
                Files.createDirectories(folder);
            }
        }
        for (Path file : files) {
            if (file.startsWith(root) && Files.notExists(file, NOFOLLOW_LINKS)) {
                Files.createDirectories(file.resolveSibling(""));
                Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            }
        }
    }
}
