package dev.turnout.delegation.internal.git;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The folders in which Turnout looks for the programs that it runs outside the sandbox. They are those of the user's
 * {@code PATH} that agents cannot write to: a project's {@code .venv/bin} is often on it.
 */
public record TrustedPrograms(List<Path> folders) {
    public static final String USUAL_PATH = "/usr/local/bin:/usr/bin:/bin";

    public static TrustedPrograms outside(Path workingDirectory, Map<String, String> environment) {
        Path writable = workingDirectory.toAbsolutePath();
        return new TrustedPrograms(Stream.of(
                        environment.getOrDefault("PATH", USUAL_PATH).split(":"))
                .map(Path::of)
                .filter(folder -> folder.isAbsolute() && (writable.getNameCount() == 0 || !folder.startsWith(writable)))
                .toList());
    }

    public Optional<String> find(String name) {
        return folders.stream()
                .map(folder -> folder.resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .map(Path::toString)
                .findFirst();
    }

    String path() {
        return folders.stream().map(Path::toString).collect(Collectors.joining(":"));
    }
}
