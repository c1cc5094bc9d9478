package dev.turnout.cli.internal.replay;

import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.Surroundings;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.lab.internal.present.Progress;
import dev.turnout.lab.internal.replay.Replay;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what a route would have done on recorded runs. */
@Command(
        name = "replay",
        description = "Show what a route would have scored and cost on recorded runs.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class ReplayCommand implements Callable<Integer> {
    private final Surroundings surroundings;

    @Parameters(paramLabel = "FILE", description = "A .jsonl or .jsonl.gz recording, or a folder of them.")
    private Path recording;

    @Option(names = "--weak", required = true, paramLabel = "MODEL", description = "The cheap model, as recorded.")
    private String weak;

    @Option(names = "--strong", required = true, paramLabel = "MODEL", description = "The strong model, as recorded.")
    private String strong;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description =
                    "The routes file. Default with --route: $TURNOUT_HOME/routes.toml. With neither, only bounds are shown.")
    private @Nullable Path config;

    @Option(names = "--route", paramLabel = "ID", description = "The route to replay. Its judges are called for real.")
    private @Nullable String route;

    @Option(names = "--no-judge", description = "Call no judge: show the route under a perfect and a random one.")
    private boolean noJudge;

    @Option(
            names = "--max-judge-usd",
            paramLabel = "USD",
            defaultValue = "5",
            description = "Stop once judges have cost this much. Default: ${DEFAULT-VALUE}.")
    private BigDecimal judgeCap;

    @Option(
            names = "--sweep",
            arity = "0..1",
            fallbackValue = "",
            paramLabel = "KEY[=VALUES]",
            description =
                    "Vary a numeric key of the route over 1,2,3 or FROM:TO:STEP. Default: its confirmations, tolerance or threshold.")
    private @Nullable String sweep;

    @Option(
            names = "--prices",
            paramLabel = "FILE",
            description = "A genai-prices data.json, for costs that were not recorded.")
    private @Nullable Path prices;

    @Option(
            names = "--seed",
            paramLabel = "N",
            defaultValue = "1",
            description = "Seeds the bootstrap. Default: ${DEFAULT-VALUE}.")
    private long seed;

    @Mixin
    private OutputOptions output;

    public ReplayCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public Integer call() {
        InstantSource clock = InstantSource.system();
        RoutesFile routes = config == null && route == null
                ? null
                : new RoutesFile(
                        config == null ? surroundings.defaultRoutes() : config,
                        surroundings.environment(),
                        surroundings.plugins(),
                        clock);
        Replay.Order order = new Replay.Order(
                recording,
                weak,
                strong,
                routes,
                route,
                noJudge ? null : judgeCap,
                sweep,
                prices,
                seed,
                surroundings.home());
        Replay.Report report;
        try (Progress progress = output.progress()) {
            report = Replay.run(order, clock, progress);
        }
        output.saveAndShow(surroundings, report.finding(), report.data());
        return 0;
    }
}
