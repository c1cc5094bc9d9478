package dev.turnout.cli.internal.eval;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.DollarsConverter;
import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.PrivateGateway;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.ProfileOption;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.cli.internal.common.TempFolder;
import dev.turnout.cli.internal.delegate.InterruptOnSignal;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.lab.internal.eval.Experiment;
import dev.turnout.lab.internal.eval.TaskDefaults;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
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

/** Runs the live experiment. */
@Command(
        name = "eval",
        description = {
            "Run your tasks on the cheap model, the strong one and the route, and say which to use. With --models, rank any models on them.",
            "The same command again goes on from where it stopped. Exits with 3 while runs are missing."
        },
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class EvalCommand implements Callable<Integer> {
    private static final int UNFINISHED = 3;
    private static final String NO_MODELS =
            "schema_version = 1\ntargets = {}\nroutes.none = { id = \"none\", type = \"noop\" }";

    private final ProcessEnvironment processEnvironment;

    @Parameters(
            arity = "0..1",
            paramLabel = "TASKS",
            description = "JSON Lines, such as {\"prompt\": \"What is 6 * 7?\", \"expected\": 42}.")
    private @Nullable Path tasks;

    @Option(names = "--from", paramLabel = "DIR", description = "Rerun the openings of a recording, in place of TASKS.")
    private @Nullable Path recording;

    @Option(
            names = "--from-git",
            paramLabel = "REPO",
            description = "Make tasks of this repository's recent commits, in place of TASKS. It needs --check.")
    private @Nullable Path repository;

    @Option(names = "--list", description = "With --from-git, only print the tasks. That needs no model, key or cap.")
    private boolean list;

    @Option(
            names = "--models",
            split = ",",
            paramLabel = "MODEL",
            description = "Rank these targets or models, in place of testing a route.")
    private List<String> models = new ArrayList<>();

    @Option(
            names = "--max-usd",
            paramLabel = "USD",
            converter = DollarsConverter.class,
            description = "The spending cap, with what was spent before a resume.")
    private @Nullable BigDecimal maxUsd;

    @Spec
    private CommandSpec spec;

    @Option(names = "--route", paramLabel = "ID", description = "Default: auto, or the only route that chooses.")
    private @Nullable String route;

    @Option(names = "--weak", paramLabel = "TARGET", description = "Default: the route's cheapest target.")
    private @Nullable String weak;

    @Option(names = "--strong", paramLabel = "TARGET", description = "Default: the route's dearest target.")
    private @Nullable String strong;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Runs of each task, each way. Default: 3, or 1 with --models.")
    private @Nullable Integer runs;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "A sample of N tasks. Default: all, 200 of a recording, or 25 commits.")
    private @Nullable Integer limit;

    @Option(
            names = "--margin",
            paramLabel = "POINTS",
            description = "The accuracy, out of 100, that you would give up to save money. Default: 5.")
    private double margin = 5;

    @Option(
            names = "--command",
            paramLabel = "COMMAND",
            description = "Do each task with this command, which calls $TURNOUT_URL and prints {\"score\": N}.")
    private @Nullable String command;

    @Option(
            names = "--check",
            paramLabel = "COMMAND",
            description = "Score each run with this command: exit status 0 passes.")
    private @Nullable String check;

    @Option(names = "--no-tools", description = "Give the agent no file tools and no terminal.")
    private boolean noTools;

    @Option(names = "--max-turns", paramLabel = "N", description = "The agent's turns for one task. Default: 50.")
    private int maxTurns = 50;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "A run that takes longer fails. Default: 1800.")
    private int seconds = 1800;

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = "Runs at a time. Default: 3.")
    private int jobs = 3;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the runs are kept. Default: under $TURNOUT_HOME/evals.")
    private @Nullable Path out;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ConfigOption routes;

    @Mixin
    private StoreOption store;

    @Mixin
    private ProfileOption profile;

    public EvalCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    @SuppressWarnings("try") // The interruption acts by being open.
    public Integer call() throws IOException {
        Experiment.Order order = order();
        try (InterruptOnSignal interruption = new InterruptOnSignal();
                TempFolder scratch = TempFolder.create()) {
            // A list needs neither the user's routes, whose keys may be unset, nor the ledger.
            Path file = list
                    ? Files.writeString(scratch.folder().resolve("routes.toml"), NO_MODELS)
                    : routes.path(processEnvironment);
            Experiment.Result result;
            try (ProgressMeter progress = output.progress()) {
                AgentRuntime.Setup setup = new AgentRuntime.Setup(
                        profile.home(processEnvironment),
                        file,
                        list ? scratch.folder().resolve("turnout.db").toString() : store.given(),
                        Path.of("").toAbsolutePath(),
                        false,
                        InstantSource.system(),
                        warning -> progress.say("warning: " + warning));
                result = list
                        ? Experiment.list(order, setup, progress)
                        : Experiment.run(order, setup, PrivateGateway::open, progress);
            }
            if (list) {
                output.show(result.finding(), result.data());
            } else {
                output.saveAndShow(processEnvironment, result.finding(), result.data());
            }
            return result.complete() ? 0 : UNFINISHED;
        }
    }

    private Experiment.Order order() {
        List<Path> sources =
                Stream.of(tasks, recording, repository).filter(Objects::nonNull).toList();
        if (sources.size() != 1) {
            throw new ConfigException(
                    "name either a file of tasks or, with --from, a recording or, with --from-git, a repository");
        }
        if (repository == null ? list : check == null) {
            throw new ConfigException(
                    "--from-git needs --check with the command that runs the tests, and --list needs --from-git");
        }
        if (maxUsd == null && !list) {
            throw new ParameterException(spec.commandLine(), "Missing required option: '--max-usd=USD'");
        }
        if (!models.isEmpty()
                && (models.size() < 2 || Stream.of(route, weak, strong).anyMatch(Objects::nonNull))) {
            throw new ConfigException(
                    "--models takes two or more models, and stands in place of --route, --weak and --strong");
        }
        if (!(margin > 0 && margin < 100)) {
            throw new ConfigException("--margin must be above 0 and under 100 points");
        }
        if (Stream.of(command, check).anyMatch(given -> given != null && given.isBlank())) {
            throw new ConfigException("--command and --check must not be blank");
        }
        return new Experiment.Order(
                sources.getFirst(),
                repository != null
                        ? Experiment.Source.GIT
                        : recording != null ? Experiment.Source.RECORDING : Experiment.Source.FILE,
                models.stream().map(String::strip).toList(),
                limit == null ? null : within("--limit", limit, 100_000),
                route,
                weak,
                strong,
                new TaskDefaults(
                        command,
                        check,
                        !noTools,
                        within("--max-turns", maxTurns, 10_000),
                        within("--timeout", seconds, 86_400)),
                within("--runs", runs != null ? runs : models.isEmpty() ? 3 : 1, 100),
                within("--jobs", jobs, 64),
                Objects.requireNonNullElse(maxUsd, BigDecimal.ZERO),
                margin / 100,
                out);
    }

    private static int within(String flag, int value, int most) {
        if (value < 1 || value > most) {
            throw new ConfigException(flag + " must be from 1 to " + most);
        }
        return value;
    }
}
