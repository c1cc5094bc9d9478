package dev.turnout.delegation.internal.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.turnout.wire.Part;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileToolsTest extends Bench {
    @Test
    void writesReadsAndPatches() throws Exception {
        call("write_file", "path", "a/b.txt", "content", "one\ntwo\ntwo\n");

        assertThat(call("patch", "path", "a/b.txt", "old_string", "two", "new_string", "$2"))
                .contains("occurs 2 times");
        assertThat(call("patch", "path", "a/b.txt", "old_string", "six", "new_string", ""))
                .contains("could not find");
        call("patch", "path", "a/b.txt", "old_string", "two", "new_string", "$2", "replace_all", true);
        assertThat(call("read_file", "path", "a/b.txt")).isEqualTo("1|one\n2|$2\n3|$2\n");
        assertThat(call("read_file", "path", "a/b.txt", "offset", "2", "limit", 1))
                .isEqualTo("2|$2\n[3 lines in all; go on at offset 3]");
    }

    @Test
    void keepsLineEndsAndTheByteOrderMark() throws Exception {
        Path file = write("w.txt", "\uFEFFa\r\nb\r\nodd\nc\r\n");

        assertThat(call("read_file", "path", "w.txt")).isEqualTo("1|a\n2|b\n3|odd\n4|c\n");
        call("patch", "path", "w.txt", "old_string", "a\nb", "new_string", "x\ny\nz");
        assertThat(Files.readString(file)).isEqualTo("\uFEFFx\r\ny\r\nz\r\nodd\nc\r\n");
        call("write_file", "path", "w.txt", "content", "p\nq\n");
        assertThat(Files.readString(file)).isEqualTo("\uFEFFp\r\nq\r\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../private.txt",
                "up/private.txt",
                "absent/../up/private.txt",
                "up/new.txt",
                "dangling",
                ".turnout/.env",
                ".turnout/plugins/new.jar",
                "conf/../conf/routes.toml",
                "soft",
                "hard"
            })
    void reachesNothingOutsideOrOffLimits(String path) throws Exception {
        Files.createSymbolicLink(project.resolve("up"), userHome);
        Files.createSymbolicLink(project.resolve("dangling"), userHome.resolve("new.txt"));
        Files.createSymbolicLink(project.resolve("soft"), routes);
        Files.createLink(project.resolve("hard"), routes);

        assertThat(List.of(
                        result("read_file", "path", path),
                        result("search_files", "pattern", ".", "path", path),
                        result("patch", "path", path, "old_string", "planted", "new_string", "x"),
                        result("write_file", "path", path, "content", "x")))
                .allMatch(Part.ToolResult::error);
        assertThat(call("search_files", "pattern", "planted")).isEqualTo("No matches.\n");
        assertThat(userHome.resolve("new.txt")).doesNotExist();
        assertThat(routes).hasContent("planted-in-routes");
    }

    @Test
    void followsNoLinkThatAppearsAfterTheCheck() throws Exception {
        PathPolicy pathPolicy = new PathPolicy(project, List.of());
        Path checked = pathPolicy.resolve("later/private.txt");
        Files.createSymbolicLink(project.resolve("later"), userHome);

        assertThatIOException().isThrownBy(() -> pathPolicy.open(checked, StandardOpenOption.READ));
    }

    @Test
    void searchesLinesAndNames() throws Exception {
        write("src/A.java", "class A {\r\n  int needle;\r\n}");
        write("src/deep/b.kt", "needle");
        write(".git/config", "needle");
        write("image.png", "needle\0");

        assertThat(call("search_files", "pattern", "need.e;?$"))
                .startsWith("src/A.java:2:  int needle;\nsrc/deep/b.kt:1:needle\n[not searched");
        assertThat(call("search_files", "pattern", "needle", "file_glob", "*.kt"))
                .isEqualTo("src/deep/b.kt:1:needle\n");
        assertThat(call("search_files", "pattern", "src/**/*.{java,kt}", "target", "files"))
                .isEqualTo("src/A.java\nsrc/deep/b.kt\n");
        assertThat(call("search_files", "pattern", "needle", "limit", 1)).contains("there are more");
    }

    @Test
    void noPatternHangsASearch() throws Exception {
        write("a.txt", "a".repeat(5_000));

        assertThat(call("search_files", "pattern", "(a+)+b")).isEqualTo("No matches.\n");
        assertThat(call("search_files", "pattern", "((a{999}){999}){999}")).contains("multiply");
        assertThat(call("search_files", "pattern", "(")).contains("not an RE2");
    }

    @Test
    void boundsWhatItReads() throws Exception {
        write("long.txt", ("x".repeat(99) + "\n").repeat(1_000));
        write("huge.txt", "x".repeat(EditableText.MAX_BYTES + 1));
        run("mkfifo pipe; printf '\\351' > latin.txt");

        assertThat(call("read_file", "path", "long.txt"))
                .hasSizeLessThan(BoundedOutput.LIMIT)
                .contains("1000 lines in all; go on at offset");
        assertThat(call("read_file", "path", "huge.txt")).contains("larger than 8 MiB");
        assertThat(call("read_file", "path", "pipe")).contains("not a regular file");
        assertThat(call("read_file", "path", "latin.txt")).contains("not UTF-8");
        assertThat(call("read_file", "path", ".")).contains("a directory");
    }

    @Test
    void explainsABadCall() throws Exception {
        assertThat(call("read_file", "path", "absent.txt")).contains("no such file", "absent.txt");
        assertThat(call("read_file")).contains("`path` must be given");
        assertThat(result("read_file", "path", "a\0b").error()).isTrue();
        assertThat(call("read_file", "path", "a", "offset", List.of())).startsWith("Error");
        assertThat(call("terminal", "command", "true", "background", true)).contains("no argument `background`");
        assertThat(call("browse")).contains("no tool `browse`", "read_file");
        assertThat(toolbox.run(new Part.ToolCall("c", "patch", "{\"pa")).text()).contains("not valid JSON");
    }

    @Test
    void siblingsThatPatchOneFileLoseNoEdit() throws Exception {
        Path file = write(
                "shared.txt",
                IntStream.range(0, 50).mapToObj(i -> "<" + i + ">").collect(Collectors.joining()));
        open("");

        try (ExecutorService siblings = Executors.newFixedThreadPool(8)) {
            for (Future<String> patch : IntStream.range(0, 50)
                    .mapToObj(i -> siblings.submit(
                            () -> call("patch", "path", "shared.txt", "old_string", "<" + i + ">", "new_string", "x")))
                    .toList()) {
                assertThat(patch.get()).startsWith("Replaced 1 place");
            }
        }
        assertThat(file).hasContent("x".repeat(50));
    }

    @Test
    void showsSkillsAndNothingBesideThem() throws Exception {
        write(".turnout/skills/dev/tdd/SKILL.md", "\uFEFF---\r\nname: tdd\r\ndescription: Test first.\r\n---\r\nRed.");
        write(".turnout/skills/dev/tdd/references/more.md", "Green.");
        write(".turnout/skills/plain/SKILL.md", "No front matter.");
        write(".turnout/skills/other/SKILL.md", "---\nplatforms: [plan9]\n---\n");
        write(".turnout/skills/broken/SKILL.md", "---\nname: [\n---\n");

        assertThat(call("skills_list")).isEqualTo("- tdd: Test first.\n- plain: ");
        assertThat(warnings).singleElement().asString().contains("broken/SKILL.md is left out");
        assertThat(call("skill_view", "name", "TDD")).contains("Red.", "references/more.md");
        assertThat(call("skill_view", "name", "tdd", "path", "references/more.md"))
                .isEqualTo("Green.");
        assertThat(call("skill_view", "name", "tdd", "path", "../../../.env")).contains("is outside");
    }

    @Test
    void inTheUsersHomeItsDotFilesAreOffLimits() throws Exception {
        write("../.ssh/id_ed25519", "planted-key");
        open("terminal: {cwd: '~'}");

        assertThat(call("read_file", "path", ".ssh/id_ed25519")).contains("no tool may touch");
        assertThat(call("write_file", "path", ".gitconfig", "content", "x")).contains("no tool may touch");
        assertThat(call("search_files", "pattern", "planted"))
                .contains("private.txt")
                .doesNotContain("planted-key");
    }
}
