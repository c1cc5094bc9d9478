package dev.turnout.cli.internal.common;

import dev.turnout.delegation.internal.settings.Home;
import picocli.CommandLine.Option;

/** {@code --profile}, for every command that reads {@code config.yaml}. */
public final class ProfileOption {
    @Option(
            names = {"-p", "--profile"},
            paramLabel = "NAME",
            description = "The profile to run as. Default: the home folder itself.")
    private String name = Home.DEFAULT;

    public Home home(ProcessEnvironment processEnvironment) {
        return new Home(processEnvironment.home(), processEnvironment.environment(), name);
    }
}
