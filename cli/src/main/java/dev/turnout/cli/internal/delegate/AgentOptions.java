package dev.turnout.cli.internal.delegate;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.ProfileOption;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.delegation.internal.host.AgentRuntime;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that runs agents. */
public final class AgentOptions {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private StoreOption store = new StoreOption();

    @Mixin
    private ProfileOption profile = new ProfileOption();

    @Option(
            names = {"-C", "--directory"},
            paramLabel = "FOLDER",
            description = "Where agents work. Default: here.")
    private Path directory = Path.of("");

    public AgentRuntime.Setup setup(ProcessEnvironment processEnvironment, boolean overMcp, Consumer<String> warnings) {
        return new AgentRuntime.Setup(
                profile.home(processEnvironment),
                config.given(),
                store.given(),
                directory.toAbsolutePath().normalize(),
                overMcp,
                InstantSource.system(),
                warnings);
    }
}
