package dev.turnout.cli.internal.common;

import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.internal.price.PriceLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --config}, for every command that uses a routes file. */
public final class ConfigOption {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The routes file. Default: $TURNOUT_HOME/routes.toml.")
    private @Nullable Path path;

    /** As typed, if it was. */
    public @Nullable Path given() {
        return path;
    }

    public Path path(ProcessEnvironment processEnvironment) {
        return path == null ? processEnvironment.defaultRoutes() : path;
    }

    /** The file's store and keys, without needing its secrets. The default file may be absent. */
    public LedgerConfig accounting(ProcessEnvironment processEnvironment) {
        return path == null && !Files.exists(processEnvironment.defaultRoutes())
                ? LedgerConfig.NONE
                : file(processEnvironment).accounting();
    }

    /** The catalogues in force, without needing the file's secrets. The default file may be absent. */
    public PriceLookup prices(ProcessEnvironment processEnvironment) {
        return path == null && !Files.exists(processEnvironment.defaultRoutes())
                ? PriceLookup.in(processEnvironment.home())
                : file(processEnvironment).prices();
    }

    public RoutesFile file(ProcessEnvironment processEnvironment) {
        return new RoutesFile(
                path(processEnvironment),
                processEnvironment.variables(),
                processEnvironment.plugins(),
                InstantSource.system());
    }
}
