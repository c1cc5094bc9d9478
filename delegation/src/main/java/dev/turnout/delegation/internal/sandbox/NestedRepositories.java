package dev.turnout.delegation.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.GitConfig;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The git directories within a working directory. No mount can stop a command from making a new one, whose hooks and
 * settings would run when the user next uses git there. So those are set aside once the command is over.
 */
final class NestedRepositories {
    /** Besides {@code config}, what can make git run a program. */
    private static final List<String> ACTIVE = List.of("hooks", "config.worktree", "rebase-merge", "sequencer");

    private final Path root;
    private final List<Path> hidden;
    private final TrustedPrograms programs;
    private final Git git;
    private final List<Path> existing;

    /** By inode, since a command can move a folder aside and make another under its name. */
    private final Set<Object> known = new HashSet<>();

    NestedRepositories(Path root, List<Path> hidden, TrustedPrograms programs, Git git) throws IOException {
        this.root = root;
        this.hidden = hidden;
        this.programs = programs;
        this.git = git;
        this.existing = find(true);
        for (Path path : existing) {
            known.add(identity(path));
        }
    }

    /** Each {@code .git} and each bare repository that was there at the start, outermost first. */
    List<Path> existing() {
        return existing;
    }

    /** Disarms a repository that a command made of the working directory itself, which an editor would notice at once. */
    List<Path> disarmTop() throws IOException {
        return disarmNew(Stream.of(root, root.resolve(".git"))
                .filter(NestedRepositories::isGitDirectory)
                .toList());
    }

    /** Disarms every new repository, and returns what was set aside. */
    List<Path> disarmAll() throws IOException {
        return disarmNew(find(false));
    }

    private List<Path> disarmNew(List<Path> candidates) throws IOException {
        List<Path> setAside = new ArrayList<>();
        for (Path path : candidates) {
            if (isGitDirectory(path) && !isWithinKnown(path)) {
                disarm(path, setAside);
            }
        }
        return setAside;
    }

    private boolean isWithinKnown(Path path) throws IOException {
        for (Path above = path; above != null && above.startsWith(root); above = above.getParent()) {
            if (known.contains(identity(above))) {
                return true;
            }
        }
        return false;
    }

    private void disarm(Path directory, List<Path> setAside) throws IOException {
        Path pointer = directory.resolve("commondir");
        Path common = directory.resolve("../..").normalize();
        if (GitState.text(pointer).strip().equals("../..") && common.startsWith(root)) {
            disarm(common, setAside);
        } else if (Files.exists(pointer, NOFOLLOW_LINKS)) {
            setAside.add(setAside(pointer));
        }
        for (String name : ACTIVE) {
            if (holdsMoreThanSamples(directory.resolve(name))) {
                setAside.add(setAside(directory.resolve(name)));
            }
        }
        Path config = directory.resolve("config");
        if (Files.exists(config, NOFOLLOW_LINKS)) {
            List<GitConfig.Setting> settings = settingsIn(config);
            if (settings.isEmpty() || !settings.stream().allMatch(GitConfig.Setting::inert)) {
                setAside.add(setAside(config));
                Files.writeString(config, GitConfig.text(settings.stream().filter(GitConfig.Setting::inert)));
            }
        }
    }

    private List<GitConfig.Setting> settingsIn(Path config) {
        try {
            return Files.isRegularFile(config, NOFOLLOW_LINKS)
                    ? GitConfig.read(git, "--file", config.toString()).settings()
                    : List.of();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    private static boolean holdsMoreThanSamples(Path path) throws IOException {
        if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
            return Files.exists(path, NOFOLLOW_LINKS);
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.anyMatch(entry -> !entry.toString().endsWith(".sample"));
        }
    }

    private static Path setAside(Path path) throws IOException {
        Path disabled = path.resolveSibling(path.getFileName() + ".disabled");
        Folders.delete(disabled);
        return Files.move(path, disabled);
    }

    /** With {@code find}, which unlike the JDK need not ask for the attributes of every file. */
    private List<Path> find(boolean outermostOnly) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                programs.find("find").orElseThrow(() -> new IOException("find is not on the PATH; install it")),
                root.toString()));
        if (outermostOnly) {
            command.addAll(List.of("-name", ".git", "-prune", "-print0", "-o"));
        }
        command.addAll(List.of("-name", "HEAD", "-print0"));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        Process process = builder.start();
        process.getOutputStream().close();
        try (InputStream output = process.getInputStream()) {
            return Stream.of(new String(output.readAllBytes(), UTF_8).split("\0"))
                    .filter(name -> !name.isEmpty())
                    .map(Path::of)
                    .filter(path -> hidden.stream().noneMatch(path::startsWith))
                    .map(path -> path.endsWith("HEAD") ? path.resolveSibling("") : path)
                    .filter(path -> path.endsWith(".git") || isGitDirectory(path))
                    .sorted(Comparator.comparingInt(Path::getNameCount))
                    .toList();
        }
    }

    /** Git's own test, or nearly. */
    private static boolean isGitDirectory(Path path) {
        return Files.isDirectory(path, NOFOLLOW_LINKS)
                && Files.exists(path.resolve("HEAD"), NOFOLLOW_LINKS)
                && (Files.exists(path.resolve("commondir"))
                        || (Files.exists(path.resolve("refs")) && Files.exists(path.resolve("objects"))));
    }

    private static Object identity(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
                .fileKey();
    }
}
