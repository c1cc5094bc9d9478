package dev.turnout.cli.internal.init;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Writes a first routes file. */
@Command(name = "init", description = "Write a routes file for your provider keys, local server or subscription.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class InitCommand implements Callable<Integer> {
    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ConfigOption routes;

    @Option(
            names = "--for",
            paramLabel = "CLIENT",
            description = "Suit the route to claude, codex, opencode or deepagents.")
    private Preset preset = Preset.ANY;

    @Option(
            names = "--local",
            arity = "0..1",
            fallbackValue = "",
            paramLabel = "URL",
            description = "Use the models of Ollama, llama.cpp, vLLM or LM Studio. Default: their usual ports here.")
    private @Nullable String local;

    @Option(
            names = "--subscription",
            description = "Keep hard turns on your Claude plan or, with --for codex, your ChatGPT plan.")
    private boolean subscription;

    @Option(names = "--shadow", description = "Only observe: record each decision, but always serve the strong model.")
    private boolean shadow;

    @Option(names = "--force", description = "Replace an existing file, keeping it as a numbered .bak beside it.")
    private boolean force;

    public InitCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        Path file = routes.path(processEnvironment);
        Preset client = subscription && preset == Preset.ANY ? Preset.CLAUDE : preset;
        StarterRoutes starter = new StarterRoutes(
                processEnvironment.variables(),
                client,
                shadow,
                local == null ? null : LocalServer.find(local),
                subscription);
        write(file, starter.text());
        String flag = file.equals(processEnvironment.defaultRoutes()) ? "" : " --config " + quoted(file);
        PrintWriter out = spec.commandLine().getOut();
        out.printf("Wrote %s%n  %s%n%n", file, TerminalText.inert(starter.summary()));
        out.printf("Try it:%n  turnout doctor%s%n%n", flag);
        out.println("Then start a client on it:");
        client.howToConnect(flag).forEach(line -> out.println("  " + line));
        return 0;
    }

    private void write(Path file, String text) {
        try {
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            if (Files.exists(file)) {
                backUp(file);
            }
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new ConfigException("cannot write " + file + " (" + e + "); name another place with --config", e);
        }
    }

    private void backUp(Path file) throws IOException {
        if (!force) {
            throw new ConfigException(
                    file + " exists; edit it, name another with --config, or replace it with --force");
        }
        Path backup = Path.of(file + ".1.bak");
        for (int n = 2; Files.exists(backup); n++) {
            backup = Path.of(file + "." + n + ".bak");
        }
        spec.commandLine().getOut().println("Kept the old file as " + Files.copy(file, backup));
    }

    private static String quoted(Path file) {
        String text = file.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
