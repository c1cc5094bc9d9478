package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.Surroundings;
import java.io.InputStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code turnout delegation}. */
@Command(name = "delegation", description = "Sets up where delegated tasks run.")
public final class DelegationCommand {
    private DelegationCommand() {}

    /** The command with its subcommand, which reads the user's answers from this stream. */
    public static CommandLine create(Surroundings surroundings, InputStream answers) {
        return new CommandLine(new DelegationCommand())
                .addSubcommand(new DelegationConfigCommand(surroundings, answers));
    }
}
