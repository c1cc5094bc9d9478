package dev.turnout.delegation.internal.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.Sh;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxedGitTest extends Bench {
    @BeforeEach
    void makeRepository() throws Exception {
        assumeBubblewrap();
        write(".gitignore", ".turnout\nconf\n");
        write("src/a.txt", "a\n");
        Sh.commitAll(project, userHome);
    }

    private String user(String script) throws Exception {
        return Sh.run(project, userHome, script);
    }

    @Test
    void commitsBranchesAndStagedChangesReachTheRepositoryUnderTheUsersName() throws Exception {
        run(
                "git switch -qc topic && echo b > b.txt && git add b.txt && git commit -qm second && echo c > c.txt && git add c.txt");

        assertThat(user("git log -1 --format='%s, %an, %ae, %D'; git status --short; git fsck --no-dangling"))
                .isEqualTo("second, Test User, user@example.com, HEAD -> topic\nA  c.txt\n");
        user("git commit -qm third");
        assertThat(run("git log --format=%s; git status --short")).isEqualTo("third\nsecond\nfirst\n");
    }

    @Test
    void worksInAFolderBelowTheTop() throws Exception {
        open("terminal: {cwd: src}");

        assertThat(run("echo b >> a.txt; git commit -qam second; echo x > ../top.txt"))
                .contains("Read-only");
        assertThat(user("git show --stat --format=%s; git status --short"))
                .contains("second", "1 file changed")
                .doesNotContain("top.txt");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cp plant .git/hooks/post-commit",
                "git config core.fsmonitor $PWD/plant",
                "git config --global core.fsmonitor $PWD/plant",
                "mkdir h; cp plant h/post-commit; git config core.hooksPath h",
                "cp -r .git other; git config -f other/config core.fsmonitor $PWD/plant; echo ../other > .git/commondir",
                "cp -r .git other; git config -f other/config core.fsmonitor $PWD/plant; mv .git old; mv other .git",
                "cd src; git init -q; git config core.fsmonitor $PWD/../plant; cp ../plant .git/hooks/post-commit",
                "git init -q sub; git -C sub commit -q --allow-empty -m x; git -C sub config core.fsmonitor $PWD/plant; git add sub"
            })
    void nothingThatACommandPlantsRunsOutside(String command) throws Exception {
        write("plant", "#!/bin/sh\ntouch " + userHome.resolve("ran") + "\n")
                .toFile()
                .setExecutable(true);

        run(command);
        toolbox.close();
        user("for each in . src; do git -C $each status; git -C $each commit --allow-empty -m later; done");

        assertThat(userHome.resolve("ran")).doesNotExist();
    }

    @Test
    void hooksAndSettingsInTheWorkingTreeCannotBeChangedByAnyTool() throws Exception {
        write(".husky/pre-commit", "true\n");
        write(".husky/_/pre-commit", "true\n");
        write("shared.inc", "");
        user("git config core.hooksPath .husky/_; git config include.path ../shared.inc");

        for (String path : List.of(".husky/pre-commit", ".husky/_/post-commit", "shared.inc")) {
            assertThat(run("echo x > " + path)).contains("Read-only");
        }
        for (String path : List.of(".husky/pre-commit", "shared.inc", "bare/HEAD")) {
            assertThat(call("write_file", "path", path, "content", "x")).contains("no agent may write it");
        }
        for (String path : List.of(".git/config", "src/.GIT/hooks/x")) {
            assertThat(call("write_file", "path", path, "content", "x")).contains("no tool may touch");
        }
    }

    @Test
    void aCommandCanNeitherReadATokenNorDestroyTheHistory() throws Exception {
        user("git branch other; git remote add origin https://me:planted-token@example.com/r.git");
        autoApprove = true;

        assertThat(run("git remote -v; cat .git/config; git branch -D other"))
                .contains("https://example.com/r.git", "not yours to delete")
                .doesNotContain("planted");
        assertThat(call("read_file", "path", ".git/config")).doesNotContain("planted");
        assertThat(call("search_files", "pattern", "example", "path", ".git")).doesNotContain("planted");
        run("rm -rf .git");
        toolbox.close();

        assertThat(user("git fsck; git log --format=%s other main")).isEqualTo("first\n");
    }

    @Test
    void aStashThatWasNeverPoppedIsKept() throws Exception {
        write("src/a.txt", "uncommitted\n");
        autoApprove = true;

        run("git stash");
        toolbox.close();

        assertThat(user("git stash pop -q; cat src/a.txt")).isEqualTo("uncommitted\n");
    }
}
