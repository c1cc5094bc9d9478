package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.tools.CommandResult;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A repository whose commits become tasks. It is only ever read, and no task's folder shows any of its history. */
final class GitHistory {
    /** What the tests need, and git ignores. A task's folder links to each, and a sandbox may read them. */
    private static final List<String> DEPENDENCIES = List.of("node_modules", ".venv", "venv");

    final Path root;
    final TaskDefaults method;
    private final AgentRuntime host;
    private final Git git;
    private final List<Path> dependencies;

    GitHistory(Path repository, TaskDefaults method, AgentRuntime host) throws IOException {
        this.host = host;
        this.method = method;
        Git.Result top = Files.isDirectory(repository)
                ? host.git(repository).attempt("", "rev-parse", "--show-toplevel", "HEAD")
                : null;
        if (top == null || top.status() != 0) {
            throw new ConfigException(
                    repository + " is not a git repository with commits; give --from-git the folder of one");
        }
        this.root = Path.of(top.text().lines().findFirst().orElseThrow()).toRealPath();
        this.git = host.git(root);
        this.dependencies = DEPENDENCIES.stream()
                .map(root::resolve)
                .filter(Files::isDirectory)
                .toList();
    }

    /** The latest commits that have one parent, the newest first. */
    List<GitCommit> commits(int most) throws IOException {
        List<GitCommit> commits = new ArrayList<>();
        for (String entry : git.run(
                        "log", "-z", "--min-parents=1", "--max-parents=1", "--max-count=" + most, "--format=%H %P%n%B")
                .records()) {
            String[] lines = entry.split("\n", 2);
            String[] ids = lines[0].split(" ", 2);
            commits.add(new GitCommit(
                    this,
                    ids[0],
                    ids[1],
                    lines.length > 1 ? lines[1].strip() : "",
                    git.run("diff-tree", "-r", "-z", "--name-only", ids[1], ids[0])
                            .records()));
        }
        return commits;
    }

    /** Writes some of a commit's files into a folder, through an index that is not the repository's. */
    void checkOut(String commit, Predicate<String> wanted, Path folder) throws IOException {
        Path index = folder.resolveSibling("index");
        Git own = git.withVariable("GIT_INDEX_FILE", index)
                .withSetting("core.sparseCheckout", "false")
                .withSetting("core.splitIndex", "false");
        own.run("read-tree", commit);
        String paths = own.run("ls-files", "-z").records().stream()
                .filter(wanted)
                .map(path -> path + "\0")
                .collect(Collectors.joining());
        own.feed(paths, "checkout-index", "--force", "-z", "--stdin", "--prefix=" + folder + "/");
        Files.delete(index);
    }

    void linkDependencies(Path folder) throws IOException {
        for (Path installed : dependencies) {
            Path link = folder.resolve(String.valueOf(installed.getFileName()));
            if (Files.notExists(link, LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(link, installed);
            }
        }
    }

    /** The user's terminal policy, under which Python finds the task's sources before an installed copy. */
    ToolPolicy policy(Path folder) {
        return host.policy(host.setup().home().launcher()).with(variables(folder), dependencies);
    }

    CommandResult check(Path folder, List<String> tests) throws InterruptedException {
        Map<String, String> variables = new HashMap<>(variables(folder));
        variables.put(
                "TURNOUT_TEST_FILES",
                tests.stream()
                        .filter(test -> Files.exists(folder.resolve(test)))
                        .collect(Collectors.joining(" ")));
        return host.toolboxes()
                .runConfined(
                        policy(folder),
                        Objects.requireNonNull(method.check()),
                        folder,
                        variables,
                        List.of(),
                        method.seconds());
    }

    private static Map<String, String> variables(Path folder) {
        return Map.of("PYTHONPATH", folder.resolve("src") + ":" + folder, "PYTHONDONTWRITEBYTECODE", "1");
    }
}
