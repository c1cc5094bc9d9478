package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.io.InputStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code turnout delegation}. */
@Command(name = "delegation", description = "Sets up where delegated tasks run.")
public final class DelegationCommand {
    private DelegationCommand() {}

    /** The command with its subcommand, which reads the user's answers from this stream. */
    public static CommandLine create(ProcessEnvironment processEnvironment, InputStream answers) {
        return new CommandLine(new DelegationCommand())
                .addSubcommand(new DelegationConfigCommand(processEnvironment, answers));
    }
}
