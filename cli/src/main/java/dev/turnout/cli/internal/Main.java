package dev.turnout.cli.internal;

import dev.turnout.cli.internal.chat.ChatCommand;
import dev.turnout.cli.internal.common.Surroundings;
import dev.turnout.cli.internal.delegate.DelegateCommand;
import dev.turnout.cli.internal.demo.DemoCommand;
import dev.turnout.cli.internal.doctor.DoctorCommand;
import dev.turnout.cli.internal.init.InitCommand;
import dev.turnout.cli.internal.keys.KeysCommand;
import dev.turnout.cli.internal.keys.UsageCommand;
import dev.turnout.cli.internal.launch.LaunchCommand;
import dev.turnout.cli.internal.mcp.McpCommand;
import dev.turnout.cli.internal.prefill.PredictCommand;
import dev.turnout.cli.internal.prefill.TrainCommand;
import dev.turnout.cli.internal.replay.ReplayCommand;
import dev.turnout.cli.internal.report.BreakEvenCommand;
import dev.turnout.cli.internal.report.ReceiptsCommand;
import dev.turnout.cli.internal.report.ReportCommand;
import dev.turnout.cli.internal.serve.ServeCommand;
import dev.turnout.cli.internal.settings.ConfigCommand;
import dev.turnout.cli.internal.settings.DelegationCommand;
import dev.turnout.cli.internal.settings.PluginsCommand;
import dev.turnout.cli.internal.settings.ProfileCommand;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.recording.RecordingException;
import dev.turnout.routing.internal.store.StoreException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point, and the list of commands. */
@Command(
        name = "turnout",
        description = "Sends each turn of an agent to the cheapest model that can do it, with a receipt.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = CommandLine.ScopeType.INHERIT)
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tT %4$s %5$s%6$s%n");
        // Unlike picocli's own writer, this one can tell that a pipe has closed or a disk is full.
        PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        System.exit(commandLine(new Surroundings(System.getenv())).setOut(out).execute(arguments));
    }

    /** The command as it would run in these surroundings. */
    public static CommandLine commandLine(Surroundings surroundings) {
        return new CommandLine(new Main())
                .addSubcommand(new DemoCommand())
                .addSubcommand(new InitCommand(surroundings))
                .addSubcommand(new DoctorCommand(surroundings))
                .addSubcommand(new ServeCommand(surroundings))
                .addSubcommand(LaunchCommand.in(surroundings))
                .addSubcommand(new DelegateCommand(surroundings))
                .addSubcommand(new McpCommand(surroundings))
                .addSubcommand(new ChatCommand(surroundings))
                .addSubcommand(new ReportCommand(surroundings))
                .addSubcommand(new ReceiptsCommand(surroundings))
                .addSubcommand(new BreakEvenCommand(surroundings))
                .addSubcommand(new ReplayCommand(surroundings))
                .addSubcommand(new KeysCommand(surroundings))
                .addSubcommand(new UsageCommand(surroundings))
                .addSubcommand(DelegationCommand.create(surroundings, System.in))
                .addSubcommand(new ConfigCommand(surroundings))
                .addSubcommand(new ProfileCommand(surroundings))
                .addSubcommand(new PluginsCommand(surroundings))
                .addSubcommand(new TrainCommand(surroundings))
                .addSubcommand(new PredictCommand(surroundings))
                .addSubcommand(new CompletionCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Main::explain);
    }

    /** What the user can mend is one line. Anything else is our fault, and keeps its stack trace. */
    private static int explain(Exception failure, CommandLine command, CommandLine.ParseResult parsed)
            throws Exception {
        if (failure instanceof ConfigException
                || failure instanceof StoreException
                || failure instanceof RecordingException) {
            command.getErr().println(failure.getMessage());
            return 1;
        }
        throw failure;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"turnout " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
