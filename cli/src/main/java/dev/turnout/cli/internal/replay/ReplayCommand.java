package dev.turnout.cli.internal.replay;

import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.replay.LadderReplay;
import dev.turnout.lab.internal.replay.RankingReplay;
import dev.turnout.lab.internal.replay.Replay;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows what a route would have done on recorded runs. */
@Command(
        name = "replay",
        description = "Show what a route would have scored and cost on recorded runs.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class ReplayCommand implements Callable<Integer> {
    private final ProcessEnvironment processEnvironment;

    @Parameters(paramLabel = "FILE", description = "A .jsonl or .jsonl.gz recording, or a folder of them.")
    private Path recording;

    @Option(names = "--weak", paramLabel = "MODEL", description = "The cheap model, as recorded.")
    private @Nullable String weak;

    @Option(names = "--strong", paramLabel = "MODEL", description = "The strong model, as recorded.")
    private @Nullable String strong;

    @Option(
            names = "--ladder",
            split = ",",
            paramLabel = "MODEL",
            description = "In place of a route, replay checked work on these models, cheapest first.")
    private List<String> ladder = new ArrayList<>();

    @Option(
            names = "--models",
            split = ",",
            paramLabel = "MODEL",
            description = "Rank these recorded models. With no models named in any way, all are ranked.")
    private List<String> ranked = new ArrayList<>();

    @Option(
            names = "--false-accept",
            paramLabel = "P",
            description = "Simulate a check that passes this share of wrong work, from 0 to 1.")
    private @Nullable Double falseAccept;

    @Option(
            names = "--false-reject",
            paramLabel = "P",
            description = "Simulate a check that fails this share of right work.")
    private @Nullable Double falseReject;

    @Spec
    private CommandSpec spec;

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

    public ReplayCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        Replay.Report report;
        try (ProgressMeter progress = output.progress()) {
            report = !ranked.isEmpty() || (ladder.isEmpty() && weak == null && strong == null)
                    ? RankingReplay.run(ladderOrder(ranked), InstantSource.system(), progress)
                    : ladder.isEmpty()
                            ? Replay.run(routeOrder(), InstantSource.system(), progress)
                            : LadderReplay.run(ladderOrder(ladder), InstantSource.system(), progress);
        }
        output.saveAndShow(processEnvironment, report.finding(), report.data());
        return 0;
    }

    private LadderReplay.Order ladderOrder(List<String> named) {
        List<String> models = named.stream()
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        if ((!named.isEmpty() && models.size() < 2)
                || (!ladder.isEmpty() && !ranked.isEmpty())
                || Stream.of(weak, strong, config, route, sweep).anyMatch(Objects::nonNull)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "Name either --weak and --strong, a --ladder or --models. --ladder takes two or more models, as in small,large, and like --models stands in place of --weak, --strong, --config, --route and --sweep");
        }
        if (Stream.of(falseAccept, falseReject).anyMatch(rate -> rate != null && !(rate >= 0 && rate <= 1))) {
            throw new ParameterException(
                    spec.commandLine(), "--false-accept and --false-reject are shares from 0 to 1, such as 0.25");
        }
        return new LadderReplay.Order(
                recording, models, falseAccept, falseReject, prices, seed, processEnvironment.home());
    }

    private Replay.Order routeOrder() {
        if (weak == null || strong == null || falseAccept != null || falseReject != null) {
            throw new ParameterException(
                    spec.commandLine(),
                    "Name either --weak and --strong, or a --ladder. Only a ladder has a check to simulate");
        }
        InstantSource clock = InstantSource.system();
        RoutesFile routes = config == null && route == null
                ? null
                : new RoutesFile(
                        config == null ? processEnvironment.defaultRoutes() : config,
                        processEnvironment.variables(),
                        processEnvironment.plugins(),
                        clock);
        return new Replay.Order(
                recording,
                weak,
                strong,
                routes,
                route,
                noJudge ? null : judgeCap,
                sweep,
                prices,
                seed,
                processEnvironment.home());
    }
}
