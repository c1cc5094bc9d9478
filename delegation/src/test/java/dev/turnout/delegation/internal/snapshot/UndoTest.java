package dev.turnout.delegation.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.delegation.Sh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest {
    /** Every file with its kind, permissions and content, and what git says of them. */
    private static final String STATE = "find . -name .git -prune -o ! -type d -printf '%p %M %l\\n' | sort;"
            + " find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 cksum";

    @TempDir
    Path home;

    private Path project;
    private Instant now = Instant.now();
    private SnapshotArchive archive;
    private final List<String> warnings = new ArrayList<>();

    @BeforeEach
    void makeProject() throws Exception {
        project = Files.createDirectory(home.toRealPath().resolve("my: project"));
        archive = new SnapshotArchive(
                home.resolve(".turnout"),
                Map.of("PATH", System.getenv("PATH"), "HOME", home.toString()),
                List.of(project.resolve("routes.toml")),
                () -> now);
        sh(
                "mkdir src; seq 20 > src/long; echo a > a; echo b > b; printf 'x\\r\\n' > crlf; echo 'build/\n.env' > .gitignore; echo '* text=auto' > .gitattributes");
        Sh.commitAll(project, home);
        sh(
                "echo staged >> a; git add a; echo unstaged >> a; echo new > 'un tracked'; echo key > private; chmod 600 private;"
                        + " ln -s a link; mkdir build; echo out > build/out; echo secret > .env");
    }

    private String sh(String script) throws Exception {
        return Sh.run(project, home, script);
    }

    private void during(String id, String script) throws Exception {
        now = now.plusSeconds(1);
        try (Checkpoint checkpoint = new Checkpoint(archive, id, warnings::add)) {
            checkpoint.beforeWriting(project.resolve("src"));
            sh(script);
        }
    }

    /** Returns what was left alone. */
    private List<String> undo(String id) throws IOException {
        now = now.plusSeconds(1);
        CheckpointRecord record = Undo.find(archive, id, project).getFirst();
        try (Undo undo = new Undo(archive, record, Files.createTempDirectory(home, "staging"))) {
            assertThat(undo.apply("undo-" + record.id(), warnings::add)).isTrue();
            return undo.leftAlone();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git checkout -q HEAD -- .; git clean -fdq",
                "rm -r src a b link private crlf .git",
                "chmod +x a; echo x > crlf; ln -sf b link; mkdir -p new/deep; echo x > 'new/deep/two\nlines'",
                "rm -r src a; mkdir a; echo x > a/inside; echo x > src",
                "mv src build/moved; ln -s build/moved src",
                "echo 'un tracked' > .gitignore",
                "git init -q nested; echo x > nested/file"
            })
    void putsBackEveryByteAndCanItselfBeUndone(String script) throws Exception {
        String state = STATE.replace("-name .git", "\\( -name .git -o -name moved \\)");
        String before = sh(state);
        during("call", script);
        String after = sh(state);

        assertThat(undo(null)).isEmpty();
        assertThat(sh(state)).isEqualTo(before).isNotEqualTo(after);
        assertThat(undo(null)).isEmpty();
        assertThat(sh(state)).isEqualTo(after);
        assertThat(warnings).isEmpty();
    }

    @Test
    void takingASnapshotLeavesTheRepositoryAsItIs() throws Exception {
        String state = "find .git -type f | sort | xargs cksum";
        String before = sh(state);

        during("call", "echo x > b");

        assertThat(sh(state)).isEqualTo(before);
    }

    @Test
    void coversFilesThatGitDoesNotWatch() throws Exception {
        sh("git update-index --assume-unchanged b; echo c > b; git init -q inner; echo mine > inner/file");
        during("call", "rm b inner/file");

        undo("call");

        assertThat(sh("cat b inner/file")).isEqualTo("c\nmine\n");
    }

    @Test
    void leavesLaterEditsIgnoredFilesAndTurnoutsOwnAlone() throws Exception {
        sh("echo key > routes.toml");
        during("call", "sed -i 1s/.*/agent/ src/long; echo agent | tee a b made build/out routes.toml; rm private");
        sh("echo later | tee -a src/long made > b; echo later > private");

        assertThat(undo("call")).containsExactly("b", "made", "private");

        assertThat(sh("sed -n '1p;$p' src/long; cat a b made private build/out routes.toml")
                        .lines())
                .containsExactly(
                        "1", "later", "a", "staged", "unstaged", "later", "agent", "later", "later", "agent", "agent");
    }

    @Test
    void revertsNothingIfAFileChangesAfterThePreview() throws Exception {
        during("call", "echo agent | tee a b");
        try (Undo undo = new Undo(archive, archive.records().getFirst(), Files.createTempDirectory(home, "staging"))) {
            sh("echo later > b");

            assertThat(undo.apply("undo", warnings::add)).isFalse();
        }
        assertThat(sh("cat a b")).isEqualTo("agent\nlater\n");
    }

    @Test
    void aKilledCallIsUndoneUpToItsLastSignOfLife() throws Exception {
        archive.begin("call", "", project);
        sh("echo agent > b; echo later > a; touch -d '1 hour' a");
        assertThatThrownBy(() -> undo("call")).hasMessageContaining("still running");
        Files.setLastModifiedTime(project.resolve("b"), FileTime.from(now.minusSeconds(1)));
        now = now.plusSeconds(7200);

        assertThat(undo("call")).containsExactly("a");
        assertThat(sh("cat a b")).isEqualTo("later\nb\n");
    }

    @Test
    void isKeptForSevenDays() throws Exception {
        sh("echo old words > old");
        String oldBlob = sh("git hash-object old").strip();
        during("old", "rm old");
        now = now.plus(Duration.ofDays(6));
        during("new", "rm b");
        archive.prune();
        assertThat(archive.records()).extracting(CheckpointRecord::id).containsExactly("new", "old");

        now = now.plus(Duration.ofDays(3));
        archive.prune();
        assertThat(archive.records()).extracting(CheckpointRecord::id).containsExactly("new");
        assertThat(archive.store(project)
                        .git()
                        .attempt("", "cat-file", "-e", oldBlob)
                        .status())
                .isOne();
        undo("new");
        assertThat(project.resolve("b")).hasContent("b");

        now = now.plus(Duration.ofDays(7).plusMinutes(1));
        archive.prune();
        assertThat(sh("ls ~/.turnout/snapshots")).isEqualTo("lock\n");
    }
}
