package dev.turnout.cli.internal.common;

import dev.turnout.engine.internal.config.Accounting;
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

    public Path path(Surroundings surroundings) {
        return path == null ? surroundings.defaultRoutes() : path;
    }

    /** The file's store and keys, without needing its secrets. The default file may be absent. */
    public Accounting accounting(Surroundings surroundings) {
        return path == null && !Files.exists(surroundings.defaultRoutes())
                ? Accounting.NONE
                : file(surroundings).accounting();
    }

    /** The catalogues in force, without needing the file's secrets. The default file may be absent. */
    public PriceLookup prices(Surroundings surroundings) {
        return path == null && !Files.exists(surroundings.defaultRoutes())
                ? PriceLookup.in(surroundings.home())
                : file(surroundings).prices();
    }

    public RoutesFile file(Surroundings surroundings) {
        return new RoutesFile(
                path(surroundings), surroundings.environment(), surroundings.plugins(), InstantSource.system());
    }
}
