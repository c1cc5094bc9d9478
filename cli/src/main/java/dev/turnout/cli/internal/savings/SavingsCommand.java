package dev.turnout.cli.internal.savings;

import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.init.Preset;
import dev.turnout.cli.internal.launch.Logins;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.report.TypedTime;
import dev.turnout.lab.internal.savings.Savings;
import dev.turnout.routing.internal.price.PriceLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reprices the user's own history. */
@Command(
        name = "savings",
        description = "Show where Claude Code's and Codex's money went, and what other models would have cost.",
        footer = "%nIt needs no key, config or network. It changes nothing, and prints no text of any conversation.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class SavingsCommand implements Runnable {
    private final ProcessEnvironment processEnvironment;

    @Parameters(
            paramLabel = "PATH",
            description = "Transcripts, or folders of them. Default: the clients' usual folders.")
    private List<Path> paths = new ArrayList<>();

    @Option(names = "--since", paramLabel = "WHEN", description = "From this time: 7d or 2w ago, or 2026-10-01.")
    private @Nullable String since;

    @Mixin
    private OutputOptions output;

    public SavingsCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public void run() {
        ZoneId zone = ZoneId.systemDefault();
        Savings.Order order = new Savings.Order(
                paths.isEmpty() ? usualFolders() : paths,
                since == null ? Instant.MIN : TypedTime.parse("--since", since, 0, zone, Instant.now()),
                zone,
                Map.of("claude", Preset.CLAUDE.usualRoute(), "codex", Preset.CODEX.usualRoute()),
                PriceLookup.in(processEnvironment.home()));
        Savings.Result result;
        try (ProgressMeter progress = output.progress()) {
            result = Savings.run(order, progress);
        }
        output.show(result.finding(), result.data());
    }

    private List<Path> usualFolders() {
        Map<String, String> environment = processEnvironment.environment();
        Path home = Logins.home(environment);
        Path codex = Logins.folder(environment, "CODEX_HOME", home.resolve(".codex"));
        return Stream.of(
                        Logins.folder(environment, "CLAUDE_CONFIG_DIR", home.resolve(".claude"))
                                .resolve("projects"),
                        Logins.folder(environment, "CLAUDE_CONFIG_DIR", home.resolve(".config/claude"))
                                .resolve("projects"),
                        codex.resolve("sessions"),
                        codex.resolve("archived_sessions"))
                .filter(Files::isDirectory)
                .toList();
    }
}
