package dev.turnout.cli.internal;

import dev.turnout.cli.internal.chat.ChatCommand;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.ProcessExit;
import dev.turnout.cli.internal.delegate.DelegateCommand;
import dev.turnout.cli.internal.demo.DemoCommand;
import dev.turnout.cli.internal.doctor.DoctorCommand;
import dev.turnout.cli.internal.eval.EvalCommand;
import dev.turnout.cli.internal.init.InitCommand;
import dev.turnout.cli.internal.keys.KeysCommand;
import dev.turnout.cli.internal.keys.UsageCommand;
import dev.turnout.cli.internal.launch.LaunchCommand;
import dev.turnout.cli.internal.mcp.McpCommand;
import dev.turnout.cli.internal.models.ModelsCommand;
import dev.turnout.cli.internal.prefill.PredictCommand;
import dev.turnout.cli.internal.prefill.TrainCommand;
import dev.turnout.cli.internal.replay.ReplayCommand;
import dev.turnout.cli.internal.report.BreakEvenCommand;
import dev.turnout.cli.internal.report.ReceiptsCommand;
import dev.turnout.cli.internal.report.ReportCommand;
import dev.turnout.cli.internal.run.RunCommand;
import dev.turnout.cli.internal.savings.SavingsCommand;
import dev.turnout.cli.internal.serve.ServeCommand;
import dev.turnout.cli.internal.settings.ConfigCommand;
import dev.turnout.cli.internal.settings.DelegationCommand;
import dev.turnout.cli.internal.settings.PluginsCommand;
import dev.turnout.cli.internal.settings.ProfileCommand;
import dev.turnout.cli.internal.ui.UiCommand;
import dev.turnout.cli.internal.undo.UndoCommand;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.recording.RecordingException;
import dev.turnout.routing.internal.store.StoreException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point, and the list of commands. */
@Command(
        name = "turnout",
        description = "Sends each turn of an agent to the cheapest model that can do it, with a receipt.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = CommandLine.ScopeType.INHERIT)
public final class Main {
    private static final List<Subcommand> COMMANDS = List.of(
            new Subcommand(DemoCommand.class, processEnvironment -> new DemoCommand()),
            new Subcommand(SavingsCommand.class, SavingsCommand::new),
            new Subcommand(InitCommand.class, InitCommand::new),
            new Subcommand(DoctorCommand.class, DoctorCommand::new),
            new Subcommand(ModelsCommand.class, ModelsCommand::in),
            new Subcommand(RunCommand.class, RunCommand::new),
            new Subcommand(ServeCommand.class, ServeCommand::new),
            new Subcommand(LaunchCommand.class, LaunchCommand::in),
            new Subcommand(DelegateCommand.class, DelegateCommand::new),
            new Subcommand(McpCommand.class, McpCommand::new),
            new Subcommand(ChatCommand.class, ChatCommand::new),
            new Subcommand(UndoCommand.class, processEnvironment -> new UndoCommand(processEnvironment, System.in)),
            new Subcommand(UiCommand.class, UiCommand::new),
            new Subcommand(ReportCommand.class, ReportCommand::new),
            new Subcommand(ReceiptsCommand.class, ReceiptsCommand::new),
            new Subcommand(BreakEvenCommand.class, BreakEvenCommand::new),
            new Subcommand(ReplayCommand.class, ReplayCommand::new),
            new Subcommand(EvalCommand.class, EvalCommand::new),
            new Subcommand(KeysCommand.class, KeysCommand::new),
            new Subcommand(UsageCommand.class, UsageCommand::new),
            new Subcommand(
                    DelegationCommand.class,
                    processEnvironment -> DelegationCommand.create(processEnvironment, System.in)),
            new Subcommand(ConfigCommand.class, ConfigCommand::new),
            new Subcommand(ProfileCommand.class, ProfileCommand::new),
            new Subcommand(PluginsCommand.class, PluginsCommand::new),
            new Subcommand(TrainCommand.class, TrainCommand::new),
            new Subcommand(PredictCommand.class, PredictCommand::new),
            new Subcommand(CompletionCommand.class, processEnvironment -> new CompletionCommand()));

    private record Subcommand(Class<?> type, Function<ProcessEnvironment, Object> make) {
        String name() {
            return type.getAnnotation(Command.class).name();
        }

        /** Enough for the list of commands. */
        Object heading() {
            CommandSpec heading = CommandSpec.create().name(name());
            heading.usageMessage().description(type.getAnnotation(Command.class).description());
            return heading;
        }
    }

    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tT %4$s %5$s%6$s%n");
        ProcessExit.keepLogsOpen();
        // Netty would search the network interfaces for an id that only its logs use, and warn if there is none.
        System.setProperty("io.netty.machineId", "02:00:00:00:00:01");
        HeapTrimmer.startIfAsked();
        // Spares picocli the search for Groovy and for JDBC's types.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.sql\\..*");
        // Unlike picocli's own writer, this one can tell that a pipe has closed or a disk is full.
        PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        ProcessExit.exit(commandLine(new ProcessEnvironment(System.getenv()), List.of(arguments))
                .setOut(out)
                .execute(arguments));
    }

    /** The command as it would run in these surroundings. */
    public static CommandLine commandLine(ProcessEnvironment processEnvironment) {
        return commandLine(COMMANDS.stream().map(each -> each.make().apply(processEnvironment)));
    }

    /** As much of it as these arguments need, since picocli takes a good part of a second to read every command. */
    static CommandLine commandLine(ProcessEnvironment processEnvironment, List<String> arguments) {
        if (Set.of("--help", "-h", "--version", "-V").containsAll(arguments)) {
            return commandLine(COMMANDS.stream().map(Subcommand::heading));
        }
        return COMMANDS.stream()
                .filter(each -> each.name().equals(arguments.getFirst()) && each.type() != CompletionCommand.class)
                .findFirst()
                .map(named -> commandLine(Stream.of(named.make().apply(processEnvironment))))
                .orElseGet(() -> commandLine(processEnvironment));
    }

    private static CommandLine commandLine(Stream<Object> subcommands) {
        CommandLine turnout = new CommandLine(new Main());
        subcommands.forEach(turnout::addSubcommand);
        return turnout.setCaseInsensitiveEnumValuesAllowed(true)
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
            Stream.of(failure.getSuppressed()).map(Throwable::getMessage).forEach(command.getErr()::println);
            command.getErr().flush();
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
