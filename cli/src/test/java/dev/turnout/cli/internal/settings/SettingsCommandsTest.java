package dev.turnout.cli.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SettingsCommandsTest {
    @TempDir
    Path home;

    @Test
    void configSetKeepsCommentsAndGetMasksKeys() throws IOException {
        Files.writeString(config(), "# mine\ndelegation:\n  max_iterations: 5  # few\n");
        run(0, "config set delegation.max_iterations 9");
        run(0, "config set delegation.api_key 12345");
        assertThat(config()).hasContent("# mine\ndelegation:\n  max_iterations: 9  # few\n  api_key: \"12345\"\n");
        assertThat(run(0, "config get")).contains("max_iterations: 9").doesNotContain("12345");
        assertThat(run(0, "config get delegation.backend").strip()).isEqualTo("default");
        assertThat(run(1, "config get model.default")).contains("is not set");
    }

    @Test
    void configSetRefusesToBreakTheFileButMendsABrokenOne() throws IOException {
        assertThat(run(1, "config set delegation.backned default"))
                .contains("Nothing was saved", "did you mean `backend`?");
        assertThat(config()).doesNotExist();
        Files.writeString(config(), "delegation: {max_iterations: 0, max_spawn_depth: 0}\n");
        assertThat(run(0, "config set delegation.max_iterations 1")).contains("warning", "max_spawn_depth");
        assertThat(run(0, "config set delegation.max_spawn_depth null")).doesNotContain("warning");
    }

    @Test
    void disablingThePluginOfTheSavedBackendSaysSo() {
        run(0, "config set delegation.backend model_map");
        assertThat(run(0, "plugins disable advanced-delegation")).contains("`model_map` cannot run");
        assertThat(run(0, "plugins search MODEL_map")).containsPattern("advanced-delegation +disabled");
        assertThat(run(0, "plugins install advanced-delegation")).doesNotContain("cannot run");
        assertThat(run(0, "plugins list")).containsPattern("advanced-delegation +enabled");
        assertThat(run(1, "plugins install " + config())).contains("neither a jar");
    }

    @Test
    void profilesAreCreatedConfiguredAndListed() {
        run(0, "profile create coder");
        run(0, "config -p coder set model.provider xai");
        run(0, "config -p coder set model.default grok");
        assertThat(run(0, "profile list")).containsPattern("coder +grok at xai");
        assertThat(run(1, "profile create Coder")).contains("already exists");
        assertThat(run(1, "profile create ../up")).contains("letters, digits");
        assertThat(run(0, "delegation config --profiles coder --default-profile coder --backend profiles --show"))
                .contains("not isolation", "Backend: profile_routes", "coder (default): grok at xai");
    }

    @Test
    void flagsAddEditAndRemoveRoutes() {
        run(0, "delegation config --add fast --description cheap --provider xai --model a --default fast --backend 2");
        run(0, "delegation config --add smart --description escalates --route auto");
        assertThat(run(1, "delegation config --edit fast --reasoning-effort hgih"))
                .contains("did you mean `high`?");
        assertThat(run(0, "delegation config --edit fast --model b --show"))
                .contains("fast (default): model b, provider xai - cheap");
        assertThat(run(0, "delegation config --remove fast --show"))
                .contains("smart: route auto")
                .doesNotContain("fast");
    }

    @Test
    void theInterviewSavesEachStepAndSurvivesAWrongAnswer() {
        String answers = String.join(
                        "|",
                        "b|models",
                        "a|deep|Hard: bugs||anthropic|claude-opus-5|high|fast",
                        "b|models",
                        "e|deep|||||-|",
                        "a|half")
                .replace('|', '\n');
        CommandLine command = DelegationCommand.create(
                processEnvironment(), new ByteArrayInputStream(answers.getBytes(StandardCharsets.UTF_8)));
        assertThat(run(command, 0, "config")).contains("Not saved: `model_map` has no entries");
        assertThat(config()).hasContent("""
                delegation:
                  backends:
                    model_map:
                      options:
                        - name: deep
                          description: "Hard: bugs"
                          provider: anthropic
                          model: claude-opus-5
                          service_tier: fast
                  backend: model_map
                """);
    }

    private Path config() {
        return home.resolve("config.yaml");
    }

    private ProcessEnvironment processEnvironment() {
        return new ProcessEnvironment(Map.of("TURNOUT_HOME", home.toString()));
    }

    private String run(int status, String line) {
        return run(Main.commandLine(processEnvironment()), status, line);
    }

    private static String run(CommandLine command, int status, String line) {
        StringWriter output = new StringWriter();
        int actual = command.setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(line.split(" "));
        assertThat(actual).as(output.toString()).isEqualTo(status);
        return output.toString();
    }
}
