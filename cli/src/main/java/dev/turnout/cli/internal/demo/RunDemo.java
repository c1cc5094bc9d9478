package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TempFolder;
import dev.turnout.cli.internal.run.RunCommand;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** Shows {@code turnout run} on real files and a real check, with scripted models behind it. */
@Command(name = "run", description = "Watch a cheap model fail a check, and a strong one take over.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
final class RunDemo implements Callable<Integer> {
    record Script(String goal, String check, Map<String, String> files, Map<String, List<JsonNode>> turns) {}

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        Script script = Json.MAPPER.readValue(Resources.text(RunDemo.class, "run.json"), Script.class);
        PrintWriter out = spec.commandLine().getOut();
        out.println("The files, the copies and the check are real, in a temporary folder.");
        out.println("The models are scripted and their prices made up, so no key or network is needed.");
        out.printf("%n$ turnout run \"%s\" --check \"%s\"%n", script.goal(), script.check());
        out.flush();
        int status;
        try (TempFolder scratch = TempFolder.create();
                FakeProvider provider = FakeProvider.start()) {
            Path home = Files.createDirectory(scratch.folder().resolve("home"));
            Path project = Files.createDirectory(scratch.folder().resolve("project"));
            Files.writeString(
                    home.resolve("routes.toml"),
                    Resources.text(RunDemo.class, "run.toml").replace("BASE_URL", provider.baseUrl()));
            // Every command here is the demo's own, so it needs no sandbox, and runs on any system.
            Files.writeString(home.resolve("config.yaml"), "terminal: {backend: local}\n");
            for (Map.Entry<String, String> file : script.files().entrySet()) {
                Files.writeString(project.resolve(file.getKey()), file.getValue());
            }
            script.turns()
                    .forEach((model, turns) -> turns.forEach(turn -> provider.enqueue(
                            model,
                            turn.has("say")
                                    ? FakeReply.text(turn.path("say").asString())
                                    : FakeReply.call("write_file", turn.toString()))));
            Map<String, String> environment = Map.of(
                    "PATH",
                    System.getenv().getOrDefault("PATH", "/usr/bin:/bin"),
                    "HOME",
                    home.toString(),
                    "TURNOUT_HOME",
                    home.toString());
            StringWriter result = new StringWriter();
            status = new CommandLine(new RunCommand(new ProcessEnvironment(environment)))
                    .setOut(new PrintWriter(result))
                    .setErr(out)
                    .execute(script.goal(), "--check", script.check(), "-C", project.toString());
            // The folder is about to be deleted, so there will be nothing to undo.
            result.toString()
                    .lines()
                    .filter(line -> !line.contains("turnout undo"))
                    .forEach(out::println);
        }
        out.printf("%nNext: `turnout init`, and then `turnout run` in a project of your own.%n");
        out.flush();
        return status;
    }
}
