package dev.turnout.delegation.internal.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.internal.agent.Clip;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A git worktree and branch of one child's own, under {@code .worktrees/} in the repository. */
final class Worktree {
    /** git's own locks fail rather than wait. */
    private static final ReentrantLock ONE_AT_A_TIME = new ReentrantLock();

    private static final Set<String> PASSED_ON = Set.of("PATH", "HOME", "XDG_CONFIG_HOME");

    private final Map<String, String> environment;
    private final Path repository;
    private final Path root;
    private final Path directory;
    private final String branch;
    private final String base;
    private final String gitDirectory;

    private Worktree(Path inherited, String childId, Map<String, String> environment) throws IOException {
        this.environment = environment;
        this.repository = Path.of(git(inherited, "rev-parse", "--show-toplevel"));
        this.base = git(repository, "rev-parse", "--verify", "HEAD");
        this.branch = "turnout/" + childId;
        Path all = Files.createDirectories(repository.resolve(".worktrees"));
        if (Files.notExists(all.resolve(".gitignore"), LinkOption.NOFOLLOW_LINKS)) {
            Files.writeString(all.resolve(".gitignore"), "*\n");
        }
        this.root = all.resolve(childId);
        git(repository, "worktree", "add", "--quiet", "-b", branch, root.toString(), base);
        this.gitDirectory = git(root, "rev-parse", "--absolute-git-dir");
        this.directory = Files.createDirectories(root.resolve(git(inherited, "rev-parse", "--show-prefix")));
    }

    static Worktree create(Path inherited, String childId, Map<String, String> environment) throws IOException {
        ONE_AT_A_TIME.lock();
        try {
            return new Worktree(inherited, childId, environment);
        } catch (IOException e) {
            throw new IOException(
                    "delegation.worktree_isolation is on, but no worktree could be made in " + inherited + " ("
                            + e.getMessage()
                            + "). Work in a git repository that has a commit, or turn that setting off",
                    e);
        } finally {
            ONE_AT_A_TIME.unlock();
        }
    }

    /** The place in the worktree that matches the inherited directory. */
    Path directory() {
        return directory;
    }

    /** Says what the child left, and removes the worktree only if that is known to be nothing. */
    ObjectNode close() {
        ObjectNode report = Json.object().put("path", root.toString()).put("branch", branch);
        ONE_AT_A_TIME.lock();
        try {
            int commits = Integer.parseInt(inside("rev-list", "--count", "HEAD", branch, "^" + base));
            boolean dirty = !inside(
                            "status", "--porcelain", "--ignored", "--untracked-files=normal", "--ignore-submodules=all")
                    .isEmpty();
            report.put("commits", commits).put("dirty", dirty).put("pruned", false);
            if (commits == 0 && !dirty) {
                git(repository, "worktree", "remove", "--force", root.toString());
                git(repository, "branch", "-D", branch);
                report.put("pruned", true);
            }
            return report;
        } catch (IOException | NumberFormatException e) {
            return report.put("pruned", false).put("note", "Kept, since git failed: " + e.getMessage());
        } finally {
            ONE_AT_A_TIME.unlock();
        }
    }

    /** The child can rewrite its {@code .git} file, and so the configuration that git would find through it. */
    private String inside(String... arguments) throws IOException {
        Stream<String> pinned = Stream.of("--git-dir=" + gitDirectory, "--work-tree=" + root);
        return git(root, Stream.concat(pinned, Stream.of(arguments)).toArray(String[]::new));
    }

    private String git(Path in, String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(List.of("git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(in.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().keySet().retainAll(PASSED_ON);
        Process process = builder.start();
        process.getOutputStream().close();
        try (InputStream output = process.getInputStream()) {
            String text = new String(output.readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new IOException(Clip.line(text, 300));
            }
            return text;
        }
    }
}
