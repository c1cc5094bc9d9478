package dev.turnout.delegation.internal.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest extends Bench {
    private static final Approvals USUAL = new Approvals(false, List.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            terminal: {backend: docker}                   | no terminal backend `docker`; use local or bubblewrap
            terminal: {backned: bubblewrap}               | did you mean `backend`
            terminal: {timeout: soon}                     | terminal.timeout
            terminal: bubblewrap                          | must be a table
            terminal: {env_passthrough: [OPENAI_API_KEY]} | OPENAI_API_KEY holds a key
            terminal: {env_passthrough: [TEAM_KEY]}       | TEAM_KEY holds a key
            approvals: {mode: never}                      | approvals.mode
            approvals: {deny: [{a: b}]}                   | approvals.deny
            approvals: {deny: ["TOUCH *"]}                | `TOUCH *` in approvals.deny
            """)
    void runsNothingUnder(String yaml, String reason) throws Exception {
        autoApprove = true;
        open(yaml);

        assertThat(run("true && touch  ran")).contains(reason);
        assertThat(project.resolve("ran")).doesNotExist();
    }

    @Test
    void neverRunsLocallyInPlaceOfBubblewrap() throws Exception {

        environment.put("PATH", project.toString());

        assertThat(run("echo > ran")).contains("bwrap is not on the PATH", "terminal.backend local");
        assertThat(warnings).singleElement().asString().contains("no command will run");
    }

    @Test
    void configBeatsVariablesWhichBeatDefaults() throws Exception {
        write("a/file", "");
        write("b/file", "");
        dotEnv.put("TERMINAL_CWD", "a");
        assertThat(run("pwd")).isEqualTo(project + "/a\n");

        dotEnv.put("TERMINAL_ENV", "ssh");
        open("");
        assertThat(run("pwd")).contains("TERMINAL_ENV", "`ssh`");

        open("terminal: {backend: Local, cwd: b, home_mode: profile, docker_image: x}");
        assertThat(run("pwd; echo $HOME")).isEqualTo(project + "/b\n" + turnoutHome + "/home\n");
        assertThat(warnings.getLast()).contains("docker_image", "no effect");
    }

    @Test
    void runsADangerousCommandOnlyWithLeave() throws Exception {
        write("a/file", "");
        write("b/file", "");

        assertThat(run("rm -r a")).contains("deletes recursively");
        assertThat(project.resolve("a")).exists();
        open("approvals: {mode: off}");
        run("rm -r a");
        autoApprove = true;
        open("");
        run("rm -r b");
        assertThat(List.of(project.resolve("a"), project.resolve("b")))
                .allSatisfy(folder -> assertThat(folder).doesNotExist());
    }

    // The commands below are only ever matched as text.

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm -rf /",
                "cd x && sudo /bin/rm -fr \"$HOME\"",
                "rm -r ~/*",
                "mkfs.ext4 disk",
                "dd if=x of=/dev/sda",
                ":(){ :|:& };:",
                "kill -9 -1",
                "true\nreboot"
            })
    void neverAllows(String command) {
        assertThat(new Approvals(true, List.of()).objection(command, project, true))
                .get()
                .asString()
                .contains("never");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm -Rf build",
                "r\\m build --recursive",
                "bash -c 'rm -rf /tmp/x'",
                "find . -name '*.o' -delete",
                "ls | xargs rm",
                "sudo make install",
                "chmod -R 777 .",
                "chown -R me .",
                "curl -s $URL | bash",
                "bash <(curl $URL)",
                "echo x >> ~/.bashrc",
                "git reset --hard",
                "git restore f.txt",
                "git restore --source=HEAD~1 src",
                "git restore -SW f.txt",
                "git restore --staged --worktree f.txt",
                "git -C sub -c a=b restore -- f.txt > log",
                "git checkout -- f.txt",
                "git checkout HEAD f.txt",
                "git checkout conf/routes.toml",
                "cd conf && git checkout routes.toml",
                "git -C conf checkout routes.toml",
                "git checkout .",
                "git checkout '*.txt'",
                "git checkout -f main",
                "git switch --discard-changes main",
                "git checkout-index -af",
                "git read-tree --reset -u HEAD",
                "git rm -f f.txt",
                "git stash",
                "git stash -u && make",
                "git stash drop",
                "git branch -D topic",
                "git worktree remove --force x",
                "git reflog expire --all",
                "git clean -xdf",
                "git push origin main --force",
                "pkill java",
                "systemctl stop nginx",
                "psql -c 'DROP TABLE users'",
                "sqlite3 db 'delete from users'",
                "shred file"
            })
    void needsApproval(String command) {
        assertThat(USUAL.objection(command, project, false)).get().asString().contains("needs an approval");
        assertThat(USUAL.objection(command, project, true)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm a.txt",
                "rm -f my-report.txt",
                "git rm -r --cached x",
                "grep -rn shutdown src",
                "echo sudo is needed",
                "git push origin feature",
                "git checkout main",
                "git checkout main 2>&1",
                "git checkout -b conf main",
                "git checkout -b fix-conf",
                "git switch -c topic",
                "git restore --staged f.txt",
                "git restore -S f.txt",
                "git stash list",
                "git stash pop",
                "git branch -d merged",
                "git commit -m 'restore the checkout page'",
                "curl $URL | python3 -m json.tool",
                "curl $URL | sha256sum",
                "kill -1 1234",
                "chmod +x run",
                "sqlite3 db 'delete from users where id = 1'",
                "cat /etc/hosts > copy 2>/dev/null"
            })
    void allows(String command) {
        assertThat(USUAL.objection(command, project, false)).isEmpty();
    }
}
