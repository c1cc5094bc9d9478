package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.internal.io.Folders;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An attempt works in a copy, and only what passes reaches the user's files. */
class PrivateCopyTest extends Laddered {
    /** Runs a task whose first model does this, and waits with its answer until the user has done that. */
    private JsonNode whileTheUser(String user, String child, String check) throws Exception {
        Gate gate = new Gate();
        provider.enqueue("small", shell(child), FakeReply.text("done").stall(gate));
        CompletableFuture<JsonNode> answer = start(task(check).toString());
        gate.awaitArrival();
        assertThat(read("answer.txt")).isEqualTo("0");
        sh(user);
        gate.open();
        return only(answer.join());
    }

    private void installEditable() throws Exception {
        write(project.resolve("src/lib.py"), "ANSWER = 0\n");
        sh("python3 -m venv --without-pip .venv; echo $PWD/src > $(echo .venv/lib/*/site-packages)/lib.pth");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bubblewrap", "local"})
    void uncommittedAndIgnoredFilesAreThereAndWritesToIgnoredOnesStayPrivate(String backend) throws Exception {
        ladder("terminal: {backend: " + backend + "}");
        sh(
                "echo draft > untracked.txt; echo six >> notes.txt; mkdir node_modules .venv; echo 4 > .venv/small; for i in $(seq 99); do echo 2 > node_modules/$i; done");
        goes(
                "small",
                "cat untracked.txt; git diff --name-only; echo $(cat .venv/small)$(cat node_modules/7) > answer.txt; echo x | tee node_modules/7 .venv/small");

        JsonNode result = run(task(CHECK + " && grep -x 2 node_modules/7"));

        assertThat(printedTo("small")).isEqualTo("draft\nnotes.txt\nx\n");
        assertThat(fields(result, "verification", "files_changed")).isEqualTo(json("verified ['answer.txt']"));
        assertThat(sh("cat answer.txt node_modules/7 .venv/small")).isEqualTo("42\n2\n4\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bubblewrap", "local"})
    void whatTheFirstCheckLeavesDoesNotReachTheAttempt(String backend) throws Exception {
        ladder("terminal: {backend: " + backend + "}");
        goes("small", "cat answer.txt; ls notes.txt; ls | grep litter; echo 42 > answer.txt");

        JsonNode result =
                run(task(CHECK + " || { printf 7 > answer.txt; rm notes.txt; mkdir litter; touch litter/a; false; }"));

        assertThat(printedTo("small")).isEqualTo("0\nnotes.txt\n");
        assertThat(fields(result, "verification", "files_changed")).isEqualTo(json("verified ['answer.txt']"));
    }

    @Test
    void anEditableInstallAndTheFileToolsReachTheCopyAtTheUsersPath() throws Exception {
        installEditable();
        provider.enqueue(
                "small",
                FakeReply.call(
                        "write_file",
                        Json.object()
                                .put("path", project + "/src/lib.py")
                                .put("content", "ANSWER = 42\n")
                                .toString()),
                FakeReply.text("done"));

        JsonNode result = run(task(".venv/bin/python -c 'import lib; assert lib.ANSWER == 42'")
                .put("apply", false));

        assertThat(fields(result, "verification", "applied", "files_changed"))
                .isEqualTo(json("verified false ['src/lib.py']"));
        assertThat(read("src/lib.py")).isEqualTo("ANSWER = 0");
    }

    @Test
    void aLocalTerminalRefusesAnEditableInstall() throws Exception {
        ladder("terminal: {backend: local}");
        installEditable();

        assertThat(fields(run(task(CHECK)), "status", "error"))
                .startsWith("failed")
                .contains("lib.pth", "editable install");
        assertThat(provider.requestCount()).isZero();
    }

    @Test
    void itWorksOutsideGitAndCanBeUndone() throws Exception {
        Folders.delete(project.resolve(".git"));
        goes("small", FIX + "; git init -q; git add -A");

        JsonNode answer = call(task(CHECK).toString());

        assertThat(fields(only(answer), "verification", "files_changed")).isEqualTo(json("verified ['answer.txt']"));
        assertThat(answer.has("undo")).isTrue();
        assertThat(sh("cat answer.txt; ls -A")).startsWith("42").doesNotContain(".git\n");
    }

    @Test
    void editsToTheSameLinesAreNeverOverwritten() throws Exception {
        JsonNode result = whileTheUser("echo mine > answer.txt", FIX + "; touch new.txt", CHECK);

        assertThat(fields(result, "verification", "applied", "apply_note"))
                .startsWith("verified false")
                .contains("answer.txt");
        assertThat(sh("cat answer.txt; ls")).startsWith("mine").doesNotContain("new.txt");
        assertThat(Path.of(fields(result, "diff"))).exists();
    }

    @Test
    void editsElsewhereAreMergedAndCheckedAgain() throws Exception {
        JsonNode result = whileTheUser(
                "sed -i s/five/5/ notes.txt", FIX + "; sed -i s/one/1/ notes.txt", CHECK + " && cat notes.txt");

        assertThat(fields(result, "applied", "check/output"))
                .isEqualTo("true " + read("notes.txt"))
                .isEqualTo("true 1\ntwo\nthree\nfour\n5");
    }

    @Test
    void workThatFailsWithOthersEditsDoesNotLand() throws Exception {
        JsonNode result = whileTheUser("touch veto", FIX, CHECK + " && test ! -e veto");

        assertThat(fields(result, "status", "failure_reason", "verification", "applied"))
                .isEqualTo("failed check_failed_after_merge failed false");
        assertThat(read("answer.txt")).isEqualTo("0");
    }

    @Test
    void siblingsLandOneAfterAnother() throws Exception {
        provider.script(
                "small",
                request -> request.toolResults().isEmpty()
                        ? shell("touch " + request.userTexts().getFirst().replaceAll(".* ", ""))
                        : FakeReply.text("done"));
        ObjectNode call = Json.object();
        List.of("a", "b", "c")
                .forEach(name -> call.withArrayProperty("tasks")
                        .addObject()
                        .put("goal", "Make the file " + name)
                        .put("check", "test -e " + name));

        assertThat(each(call(call.toString()), "applied", "files_changed/0"))
                .containsExactly("true a", "true b", "true c");
        assertThat(sh("git status --short")).isEqualTo("?? a\n?? b\n?? c\n");
    }

    @Test
    void nothingLandsOutsideTheWorkingDirectoryNorWhereGitWouldRunIt() throws Exception {
        sh("mkdir -p sub/hooks; touch sub/kept; git config core.hooksPath sub/hooks");
        ladder("terminal: {cwd: sub}");
        goes("small", "touch done ../outside; mkdir -p hooks; touch hooks/pre-commit");

        assertThat(fields(run(task("test -e done")), "files_changed", "protected_changes"))
                .isEqualTo(json("['sub/done'] ['outside','sub/hooks/pre-commit']"));
    }
}
