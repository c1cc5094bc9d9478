package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.undo.UndoCommand;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.internal.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import tools.jackson.databind.node.ObjectNode;

/** {@code turnout delegate} and {@code turnout demo delegation}. */
class DelegateCommandTest {
    private static final String TASKS = """
            {"tasks": [{"goal": "Read the café's menu"}, {"goal": "Do it elsewhere", "model": "other"}]}
            """;

    @TempDir
    Path home;

    @TempDir
    Path project;

    @AutoClose
    FakeProvider provider = FakeProvider.builder().strict().start();

    @BeforeEach
    void configure() throws IOException {
        Files.writeString(
                home.resolve("config.yaml"),
                "model: {default: main, base_url: '%s', api_key: sk-test}".formatted(provider.baseUrl()));
    }

    private String[] arguments(String tasks, String... flags) throws IOException {
        Path file = Files.writeString(project.resolve("tasks.json"), tasks);
        return Stream.concat(Stream.of("delegate", file.toString(), "-C", project.toString()), Stream.of(flags))
                .toArray(String[]::new);
    }

    private Command delegate(String tasks, String... flags) throws IOException {
        return Command.run(home, Map.of(), arguments(tasks, flags));
    }

    @Test
    void runsTheSixAndTwoBatchSideBySide() throws IOException {
        Files.writeString(home.resolve("config.yaml"), """
                delegation:
                  backend: model_map
                  backends:
                    model_map:
                      options:
                        - {name: fast, description: Lookups., model: small, base_url: '%s', api_key: sk-test}
                        - {name: deep, description: Hard problems., model: large, base_url: '%<s', api_key: sk-test}
                """.formatted(provider.baseUrl()));
        ObjectNode call = Json.object();
        for (int i = 0; i < 8; i++) {
            Files.writeString(project.resolve("the-part-" + i), "fact " + i);
            call.withArrayProperty("tasks")
                    .addObject()
                    .put("goal", "the-part-" + i)
                    .put("option", i < 6 ? "fast" : "deep");
        }
        Gate allHaveAsked = new Gate();
        Set<String> asked = new HashSet<>();
        provider.otherwise(request -> {
            String file = request.userTexts().getFirst();
            if (asked.add(file) && asked.size() == 8) {
                allHaveAsked.open();
            }
            return request.toolResults().isEmpty()
                    ? FakeReply.call("terminal", "{\"command\": \"cat " + file + "\"}")
                            .stall(allHaveAsked)
                    : FakeReply.text(request.toolResults().getFirst().text());
        });
        Command command = delegate(call.toString(), "--json");
        assertThat(command.exit()).isZero();
        assertThat(Json.MAPPER
                        .readTree(command.out())
                        .path("results")
                        .valueStream()
                        .map(entry -> entry.path("summary").asString() + " "
                                + entry.at("/route/model").asString()))
                .containsExactly(
                        "fact 0 small",
                        "fact 1 small",
                        "fact 2 small",
                        "fact 3 small",
                        "fact 4 small",
                        "fact 5 small",
                        "fact 6 large",
                        "fact 7 large");
    }

    @Test
    void printsEachResultAsInertTextAndARefusedTaskDoesNotFailTheCall() throws IOException {
        provider.always("main", FakeReply.text("Soup.\n\u001b[2JBread."));
        Command command = delegate("\uFEFF" + TASKS.replace("\n", "\r\n"));
        assertThat(command.exit()).isZero();
        assertThat(command.out())
                .containsSubsequence(
                        "[0] Read the café's menu",
                        "completed, main, 1 turn, cost unknown",
                        "    Soup.\n",
                        "[1] Do it elsewhere",
                        "refused",
                        "cannot set `model`",
                        "1 completed, 1 error")
                .doesNotContain("\u001b");
        assertThat(command.err()).containsSubsequence("running", "completed").doesNotContain("\u001b");
    }

    @Test
    void aWholeCallErrorExitsWithOne() throws IOException {
        assertThat(delegate("{\"tasks\": []}"))
                .matches(command -> command.exit() == 1 && command.out().isEmpty())
                .extracting(Command::err)
                .asString()
                .contains("There are no tasks");
        assertThat(Command.run(home, Map.of(), "delegate", "absent.json"))
                .matches(command -> command.exit() == 1)
                .extracting(Command::err)
                .asString()
                .contains("there is no file absent.json");

        Files.writeString(home.resolve("config.yaml"), "delegation: {max_iterations: 0}");
        Command command = delegate(TASKS, "--json");
        assertThat(command.exit()).isOne();
        assertThat(Json.MAPPER.readTree(command.out()).path("error").asString())
                .contains("config.yaml", "max_iterations");
    }

    @Test
    void aSignalStopsTheChildrenAndPrintsWhatTheyHave() throws Exception {
        Gate asked = new Gate();
        provider.enqueue(
                "main",
                FakeReply.text("Soup so far.").andCall("skills_list", "{}"),
                FakeReply.text("never").stall(asked));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments(TASKS)));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().put("TURNOUT_HOME", home.toString());
        Process process = builder.start();
        try {
            asked.awaitArrival();
            process.toHandle().destroy();
            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                    .contains("interrupted, main", "Soup so far.");
            assertThat(process.waitFor()).isEqualTo(143);
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void theDemoMendsRealScripts() {
        Command demo = Command.run(home, Map.of(), "demo", "delegation");
        assertThat(demo.exit()).isZero();
        assertThat(demo.out()).contains("8443", "It now prints 185", "it now gives 009", "8 completed");
        assertThat(demo.out().lines().filter(line -> line.contains("fast: small")))
                .hasSize(6);
        assertThat(demo.out().lines().filter(line -> line.contains("deep: large, effort high")))
                .hasSize(2);
        assertThat(home.resolve("turnout.db")).doesNotExist();
    }

    @Test
    void whatACallDestroysCanBeUndone() throws Exception {
        Process git = new ProcessBuilder("git", "init", "-q")
                .directory(project.toFile())
                .start();
        assertThat(git.waitFor()).isZero();
        Path work = Files.writeString(project.resolve("work.txt"), "uncommitted");
        provider.enqueue(
                "main",
                FakeReply.call("write_file", "{\"path\": \"work.txt\", \"content\": \"gone\"}"),
                FakeReply.text("done"));
        Matcher hint = Pattern.compile("turnout undo (deleg_\\w+)")
                .matcher(delegate("{\"goal\": \"Tidy up\"}").out());
        assertThat(hint.find()).isTrue();

        assertThat(undo("no", "-C", project.toString()))
                .contains("Tidy up", "revert   work.txt", "anyone's edits", "no ignored files", "Nothing was changed");
        assertThat(work).hasContent("gone");
        assertThat(undo("Y", hint.group(1))).contains("Reverted");
        assertThat(work).hasContent("uncommitted");
        assertThat(undo("", "--yes", "-C", project.toString())).contains("The undoing of " + hint.group(1));
        assertThat(work).hasContent("gone");
        assertThat(Command.run(home, Map.of(), "undo", "deleg_0").err()).contains("no snapshot of deleg_0");
    }

    private String undo(String answer, String... arguments) {
        StringWriter out = new StringWriter();
        new CommandLine(new UndoCommand(
                        new ProcessEnvironment(Map.of("TURNOUT_HOME", home.toString())),
                        new ByteArrayInputStream(answer.getBytes(UTF_8))))
                .setOut(new PrintWriter(out))
                .execute(arguments);
        return out.toString();
    }
}
