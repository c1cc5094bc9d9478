package dev.turnout.delegation.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ConfigFileTest {
    private static final String SAMPLE = """
            # Mine 🚂
            model: 'gpt-5.5'   # the dear one

            delegation:
                # how many
                max_iterations:  50  # enough
                provider:   # unset
                backends: {}  # none yet
                options:
                - name: fast  # first
                  model: a
                # about deep
                -   name: deep
                    note: |
                      two
                      lines
                    tags: [x, y]
            # the end
            """;

    @TempDir
    Path folder;

    @Test
    void changesOnlyTheValue() throws IOException {
        assertThat(edited(SAMPLE, "delegation.max_iterations", "7")).isEqualTo(SAMPLE.replace("50", "7"));
        assertThat(edited(SAMPLE, "delegation.provider", "xai"))
                .isEqualTo(SAMPLE.replace("provider:", "provider: xai"));
    }

    @Test
    void keepsBracketsAndTheCommentsBetweenThem() throws IOException {
        String flow = "a: {b: 'x',  # why\n    c: [1, {d: w}]}\n";
        assertThat(edited(flow, "a.c.1.d", "'p, q'")).isEqualTo(flow.replace("d: w", "d: \"p, q\""));
        assertThat(edited(flow, "a.c.1.e", "z")).isEqualTo(flow.replace("d: w", "d: w, e: z"));
        assertThat(edited(flow, "a.f", "1")).isEqualTo(flow.replace("]}", "], f: 1}"));
        assertThatThrownBy(() -> edited(flow, "a", "[1]")).hasMessageContaining("make it in an editor");
    }

    @Test
    void addsKeysAtTheirNeighboursIndent() throws IOException {
        assertThat(edited(SAMPLE, "delegation.backends.m.default", "'on'"))
                .isEqualTo(SAMPLE.replace(" {}  # none yet\n", "  # none yet\n      m:\n        default: \"on\"\n"));
        assertThat(edited(SAMPLE, "delegation.backend", "m")).isEqualTo(SAMPLE.replace("y]\n", "y]\n    backend: m\n"));
        assertThat(edited("# nothing yet", "a.b", "1")).isEqualTo("# nothing yet\na:\n  b: 1\n");
    }

    @Test
    void removesAnItemAndKeepsItsNeighboursComments() throws IOException {
        assertThat(edited(SAMPLE, "delegation.options.0", "null"))
                .isEqualTo(SAMPLE.replace("    - name: fast  # first\n      model: a\n", ""));
    }

    @Test
    void keepsLineEndsAndByteOrderMark() throws IOException {
        String windows = "\uFEFF" + SAMPLE.replace("\n", "\r\n");
        assertThat(edited(windows, "delegation.max_iterations", "7")).isEqualTo(windows.replace("50", "7"));
    }

    @Test
    void anySequenceOfEditsReadsBackAndKeepsTheOuterComments() throws IOException {
        List<String> keys = List.of(
                "model",
                "a.b.c",
                "a.b",
                "delegation.options",
                "delegation.options.0",
                "delegation.options.0.name",
                "delegation.options.1.note",
                "delegation.options.1.tags",
                "delegation.provider",
                "delegation.backends",
                "delegation.backends.x");
        List<String> values = List.of(
                "null",
                "1.50",
                "'a: #b'",
                "\"two\\nlines\"",
                "[]",
                "{}",
                "[1, [2]]",
                "{k: {l: é}}",
                "''",
                "[{name: deep}, {name: new, model: b}]",
                "[{name: z}, {name: fast, model: a}, {name: deep}]");
        Random random = new Random(1);
        for (int run = 0; run < 60; run++) {
            ConfigFile file = file(SAMPLE);
            for (int step = 0; step < 6; step++) {
                List<String> key = List.of(keys.get(random.nextInt(keys.size())).split("\\."));
                JsonNode value = ConfigFile.value(values.get(random.nextInt(values.size())));
                try {
                    file = file.with(key, value);
                    assertThat(value == null || file.get(key).equals(value)).isTrue();
                } catch (ConfigException e) {
                    assertThat(e).hasMessageContaining("is not a table");
                }
            }
            assertThat(Files.readString(file.save().path()))
                    .contains("# Mine 🚂", "# how many", "# enough", "# unset", "# the end");
        }
    }

    @Test
    void refusesAnEditThatAnAliasWouldSpread() {
        assertThatThrownBy(() -> edited("a: &same {x: 1}\nb: *same\n", "a.x", "2"))
                .hasMessageContaining("make it in an editor");
    }

    @Test
    void refusesToOverwriteAFileThatChanged() throws IOException {
        ConfigFile edited = file("a: 1\n").with(List.of("a"), ConfigFile.value("2"));
        Files.writeString(edited.path(), "a: 3\n");
        assertThatThrownBy(edited::save).hasMessageContaining("changed since it was read");
        assertThat(edited.path()).hasContent("a: 3");
    }

    @Test
    void writesThroughALinkAndKeepsPermissions() throws IOException {
        Path real = Files.writeString(folder.resolve("dotfile"), "a: 1\n");
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("config.yaml"), real);
        ConfigFile.read(link).with(List.of("a"), ConfigFile.value("2")).save();
        assertThat(link).isSymbolicLink();
        assertThat(real).hasContent("a: 2");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-r-----");
    }

    @Test
    void faultsNameTheirLineAndNeverQuoteIt() {
        assertThatThrownBy(() -> file("a: 1\napi_key: sk-secret: x\n"))
                .hasMessageContaining("line 2")
                .message()
                .doesNotContain("sk-secret");
        assertThatThrownBy(() -> file("a: 1\na: 2\n")).hasMessageContaining("line 2: the key `a` appears twice");
        assertThatThrownBy(() -> file("a: &a [*a]\n")).hasMessageContaining("nested too deeply");
        assertThatThrownBy(() -> file("a: " + "[".repeat(5000))).isInstanceOf(ConfigException.class);
    }

    @Test
    void readsDotEnvAsPeopleWriteIt() throws IOException {
        Path env = Files.writeString(
                folder.resolve(".env"),
                "\uFEFF# keys\r\nexport A = one # note\r\n\r\nB=\"t#o \\\"q\\\"\" # note\r\nC='x\r\ny'\r\nD=a#b\r\nE= # none");
        assertThat(DotEnv.read(env)).isEqualTo(Map.of("A", "one", "B", "t#o \"q\"", "C", "x\ny", "D", "a#b", "E", ""));
        Files.writeString(env, "A=1\nsk-secret\n");
        assertThatThrownBy(() -> DotEnv.read(env)).hasMessageEndingWith("line 2: expected NAME=value");
    }

    private ConfigFile file(String text) throws IOException {
        return ConfigFile.read(Files.writeString(folder.resolve("config.yaml"), text));
    }

    private String edited(String text, String key, String value) throws IOException {
        return Files.readString(file(text)
                .with(List.of(key.split("\\.")), ConfigFile.value(value))
                .save()
                .path());
    }
}
