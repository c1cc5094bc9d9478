package dev.turnout.cli.internal.eval;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.DollarsConverter;
import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.PrivateGateway;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.ProfileOption;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.cli.internal.delegate.InterruptOnSignal;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.lab.internal.eval.Experiment;
import dev.turnout.lab.internal.eval.TaskDefaults;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the live experiment. */
@Command(
        name = "eval",
        description = {
            "Run your tasks on the cheap model, the strong one and the route, and say which to use.",
            "The same command again goes on from where it stopped. Exits with 3 while runs are missing."
        },
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class EvalCommand implements Callable<Integer> {
    private static final int UNFINISHED = 3;

    /** How long the judge of a command's last turn may take. */
    private final ProcessEnvironment processEnvironment;

    @Parameters(
            arity = "0..1",
            paramLabel = "TASKS",
            description = "JSON Lines, such as {\"prompt\": \"What is 6 * 7?\", \"expected\": 42}.")
    private @Nullable Path tasks;

    @Option(names = "--from", paramLabel = "DIR", description = "Rerun the openings of a recording, in place of TASKS.")
    private @Nullable Path recording;

    @Option(
            names = "--max-usd",
            required = true,
            paramLabel = "USD",
            converter = DollarsConverter.class,
            description = "The spending cap, with what was spent before a resume.")
    private BigDecimal maxUsd;

    @Option(names = "--route", paramLabel = "ID", description = "Default: auto, or the only route that chooses.")
    private @Nullable String route;

    @Option(names = "--weak", paramLabel = "TARGET", description = "Default: the route's cheapest target.")
    private @Nullable String weak;

    @Option(names = "--strong", paramLabel = "TARGET", description = "Default: the route's dearest target.")
    private @Nullable String strong;

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each task, each way. Default: 3.")
    private int runs = 3;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "A sample of N tasks. Default: all, or 200 of a recording.")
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
    public Integer call() {
        Experiment.Order order = order();
        try (InterruptOnSignal interruption = new InterruptOnSignal()) {
            Experiment.Result result;
            try (ProgressMeter progress = output.progress()) {
                AgentRuntime.Setup setup = new AgentRuntime.Setup(
                        profile.home(processEnvironment),
                        routes.path(processEnvironment),
                        store.given(),
                        Path.of("").toAbsolutePath(),
                        false,
                        InstantSource.system(),
                        warning -> progress.say("warning: " + warning));
                result = Experiment.run(order, setup, PrivateGateway::open, progress);
            }
            output.saveAndShow(processEnvironment, result.finding(), result.data());
            return result.complete() ? 0 : UNFINISHED;
        }
    }

    private Experiment.Order order() {
        Path source = tasks == null ? recording : tasks;
        if (source == null || (tasks != null && recording != null)) {
            throw new ConfigException("name either a file of tasks or, with --from, a recording");
        }
        if (!(margin > 0 && margin < 100)) {
            throw new ConfigException("--margin must be above 0 and under 100 points");
        }
        if (Stream.of(command, check).anyMatch(given -> given != null && given.isBlank())) {
            throw new ConfigException("--command and --check must not be blank");
        }
        return new Experiment.Order(
                source,
                recording != null,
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
                within("--runs", runs, 100),
                within("--jobs", jobs, 64),
                maxUsd,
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
