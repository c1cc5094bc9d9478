package dev.turnout.delegation.internal.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A git working tree.
 *
 * @param gitDirectory holds its {@code HEAD} and index
 * @param commonDirectory holds the objects and refs, which linked worktrees share
 * @param git runs at the top of the tree, and with no content filter, since an agent may have edited a filter's script
 */
public record Repository(Path top, Path gitDirectory, Path commonDirectory, GitConfig config, Git git) {
    /** The folder, at the top of a tree, of the worktrees that children are given. */
    public static final String WORKTREES = ".worktrees";

    /** The top of the working tree that a real path lies in, going by the files alone. */
    public static Optional<Path> topOf(Path directory) {
        return Stream.iterate(directory, folder -> folder != null, Path::getParent)
                .filter(folder -> Files.exists(folder.resolve(".git"), NOFOLLOW_LINKS))
                .findFirst();
    }

    /** The working tree whose top is this real path. Empty if git does not accept it, or if it is a decoy. */
    public static Optional<Repository> at(Path top, Git git) {
        if (!Files.exists(top.resolve(".git"), NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        try {
            Git here = git.in(top);
            List<String> paths = here.run("rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir")
                    .text()
                    .lines()
                    .toList();
            Path own = Path.of(paths.get(1)).toRealPath();
            Path common = top.resolve(paths.get(2)).toRealPath();
            if (!Path.of(paths.get(0)).equals(top) || !belongsTo(top, own, common)) {
                return Optional.empty();
            }
            GitConfig config = GitConfig.read(here);
            Git pinned = here.withVariable("GIT_DIR", own).withVariable("GIT_WORK_TREE", top);
            return Optional.of(new Repository(top, own, common, config, withoutFilters(pinned, config)));
        } catch (IOException notARepository) {
            return Optional.empty();
        }
    }

    public Path objects() {
        return commonDirectory.resolve("objects");
    }

    /** The patterns that are ignored besides those in {@code .gitignore} files: the user's own, and this clone's. */
    public String excludes(Path userHome) throws IOException {
        String named = config.get("core.excludesfile").orElse("~/.config/git/ignore");
        Path global = named.startsWith("~/") ? userHome.resolve(named.substring(2)) : top.resolve(named);
        StringBuilder patterns = new StringBuilder();
        for (Path file : List.of(global, commonDirectory.resolve("info/exclude"))) {
            if (Files.isRegularFile(file) && file.toRealPath().toString().matches("(?i).*(ignore|exclude)[^/]*")) {
                patterns.append(new String(Files.readAllBytes(file), UTF_8)).append('\n');
            }
        }
        return patterns.toString();
    }

    /** An agent can write a {@code .git} that leads to another of the user's repositories, to be let into that one. */
    private static boolean belongsTo(Path top, Path own, Path common) throws IOException {
        if (own.equals(common)) {
            boolean submodule = Stream.iterate(top.getParent(), folder -> folder != null, Path::getParent)
                    .anyMatch(folder -> own.startsWith(folder.resolve(".git/modules")));
            return own.equals(top.resolve(".git")) || submodule;
        }
        return own.startsWith(common.resolve("worktrees"))
                && own.resolve(Files.readString(own.resolve("gitdir")).strip())
                        .toRealPath()
                        .equals(top.resolve(".git"));
    }

    private static Git withoutFilters(Git git, GitConfig config) {
        Git plain = git;
        for (GitConfig.Setting setting : config.settings()) {
            if (setting.key().startsWith("filter.")) {
                plain = plain.withSetting(setting.key(), setting.key().endsWith(".required") ? "false" : "");
            }
        }
        return plain;
    }
}
