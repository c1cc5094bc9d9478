package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.Repository;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import tools.jackson.databind.node.ObjectNode;

/** A git worktree and branch of one child's own, under {@code .worktrees/} in the repository. */
final class Worktree {
    /** git's own locks fail rather than wait. */
    private static final ReentrantLock ONE_AT_A_TIME = new ReentrantLock();

    private final Git git;
    private final Path repository;
    private final Path root;
    private final Path directory;
    private final String branch;
    private final String base;
    private final Git inside;

    private Worktree(Path inherited, String childId, Map<String, String> environment) throws IOException {
        this.git = Git.of(TrustedPrograms.outside(inherited.toRealPath(), environment), environment);
        this.repository = Path.of(git(inherited, "rev-parse", "--show-toplevel"));
        this.base = git(repository, "rev-parse", "--verify", "HEAD");
        this.branch = "turnout/" + childId;
        Path all = Files.createDirectories(repository.resolve(Repository.WORKTREES));
        if (Files.notExists(all.resolve(".gitignore"), LinkOption.NOFOLLOW_LINKS)) {
            Files.writeString(all.resolve(".gitignore"), "*\n");
        }
        this.root = all.resolve(childId);
        git(repository, "worktree", "add", "--quiet", "-b", branch, root.toString(), base);
        // Pinned now, since the child could rewrite its .git file, and so the settings that git would find.
        this.inside = Repository.at(root.toRealPath(), git)
                .orElseThrow(() -> new IOException("git does not accept " + root))
                .git();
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

    private String inside(String... arguments) throws IOException {
        return inside.run(arguments).text();
    }

    private String git(Path in, String... arguments) throws IOException {
        return git.in(in).run(arguments).text();
    }
}
