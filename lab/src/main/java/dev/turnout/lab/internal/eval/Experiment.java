package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.engine.internal.allowance.Budget;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import dev.turnout.wire.internal.Digest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code turnout eval} from end to end. */
public final class Experiment {
    private static final int MOST_RUNS = 1_000_000;
    private static final int OPENINGS = 200;
    private static final int COMMITS = 25;

    /**
     * What to run.
     *
     * @param models those to rank; without any, the route is compared with its two models
     * @param limit the size of a sample of them
     * @param margin the greatest loss of accuracy that is worth a saving, as a fraction
     * @param folder null for one in Turnout's home that is named after the source
     */
    public record Order(
            Path source,
            Source kind,
            List<String> models,
            @Nullable Integer limit,
            @Nullable String route,
            @Nullable String weak,
            @Nullable String strong,
            TaskDefaults method,
            int rounds,
            int jobs,
            BigDecimal maxUsd,
            double margin,
            @Nullable Path folder) {}

    /** Where tasks come from. */
    public enum Source {
        FILE,
        RECORDING,
        GIT
    }

    /** {@code complete} says whether every run was made and counted. */
    public record Result(Finding finding, JsonNode data, boolean complete) {}

    private final Order order;
    private final AgentRuntime host;
    private final Path routes;
    private final ProgressMeter progress;

    private Experiment(Order order, AgentRuntime host, ProgressMeter progress) {
        this.order = order;
        this.host = host;
        this.routes = Objects.requireNonNull(host.setup().routes());
        this.progress = progress;
    }

    /** The setup must name a routes file. An interrupt ends the experiment early, with a result. */
    public static Result run(Order order, AgentRuntime.Setup setup, Gateways gateways, ProgressMeter progress) {
        List<EvalTask> read = order.kind() == Source.GIT ? List.of() : tasks(order, progress);
        return with(order, setup, progress, experiment -> experiment.run(read, gateways));
    }

    /** Lists the tasks that a repository gives. No model is called. */
    public static Result list(Order order, AgentRuntime.Setup setup, ProgressMeter progress) {
        return with(order, setup, progress, experiment -> {
            TasksFromGit found = experiment.fromGit();
            return new Result(found.finding(), found.json(), true);
        });
    }

    private interface Work {
        Result on(Experiment experiment) throws IOException, InterruptedException;
    }

    private static Result with(Order order, AgentRuntime.Setup setup, ProgressMeter progress, Work work) {
        try (AgentRuntime host = AgentRuntime.open(setup)) {
            return work.on(new Experiment(order, host, progress));
        } catch (IOException e) {
            throw new ConfigException("the experiment's folder cannot be used: " + e + "; name another with --out", e);
        } catch (InterruptedException e) {
            throw new ConfigException(
                    "it was interrupted while checking commits; the same command goes on from there", e);
        }
    }

    private TasksFromGit fromGit() throws IOException, InterruptedException {
        GitHistory history = new GitHistory(order.source(), order.method(), host);
        requireTerminal();
        return new TasksFromGit(
                history,
                Objects.requireNonNullElse(order.limit(), COMMITS),
                host.setup().home().folder().resolve("cache/valid-commits"),
                progress);
    }

    private List<EvalTask> commits() throws IOException, InterruptedException {
        TasksFromGit found = fromGit();
        if (found.valid.isEmpty()) {
            throw new ConfigException(found.summary() + " Try the --check command in a fresh clone");
        }
        progress.say(found.summary());
        return found.valid.stream()
                .map(GitCommit::task)
                .sorted(EvalTask.SHUFFLED)
                .toList();
    }

    private static List<EvalTask> tasks(Order order, ProgressMeter progress) {
        List<EvalTask> all = order.kind() == Source.RECORDING
                ? TasksFromRecordings.read(
                        order.source(), order.method(), Objects.requireNonNullElse(order.limit(), OPENINGS), progress)
                : TaskFile.read(order.source(), order.method());
        List<EvalTask> tasks = all.stream()
                .sorted(EvalTask.SHUFFLED)
                .limit(Objects.requireNonNullElse(order.limit(), all.size()))
                .toList();
        if ((long) tasks.size() * order.rounds() * Arm.values().length > MOST_RUNS) {
            throw new ConfigException(
                    "that is more than " + Figures.count(MOST_RUNS, "run") + "; lower --runs or --limit");
        }
        return tasks;
    }

    private Result run(List<EvalTask> read, Gateways gateways) throws IOException, InterruptedException {
        Settings file = new RoutesFile(routes, Map.of()).settings();
        RoutesConfig config = host.engine().config();
        ArmRoutes arms = order.models().isEmpty()
                ? ArmRoutes.of(config, file, order.route(), order.weak(), order.strong())
                : null;
        // Checking commits takes long, so a wrong name is found first.
        List<Contestant> contestants = arms != null
                ? Stream.of(Arm.values()).map(arms::get).toList()
                : new ModelRace(order.models(), config, file, read, order.rounds()).contestants();
        host.payer()
                .objection(arms != null ? arms.route() : contestants.getFirst().routeConfig())
                .ifPresent(reason -> {
                    throw new ConfigException(reason);
                });
        if (read.stream()
                .anyMatch(task -> task.check() != null || (task.workspace() != null && task.command() == null))) {
            requireTerminal();
        }
        List<EvalTask> tasks = order.kind() == Source.GIT ? commits() : read;
        ExperimentFolder archive = ExperimentFolder.create(folder());
        String source =
                String.valueOf(order.source().toAbsolutePath().normalize().getFileName());
        try (Journal journal = Journal.open(archive.journal())) {
            Sitting sitting = new Sitting(
                    archive,
                    journal,
                    new TaskRunner.Bench(
                            host,
                            arms == null ? null : arms.route(),
                            order.method(),
                            new BuiltInAgent(host, order.method()),
                            gateways,
                            new Budget(order.maxUsd(), "--max-usd", journal.spent(), journal::spend),
                            order.kind() == Source.FILE
                                    ? order.source()
                                            .toAbsolutePath()
                                            .resolveSibling("")
                                            .normalize()
                                    : host.setup().directory(),
                            hidden(archive),
                            new CancellationToken()));
            return arms != null
                    ? compare(arms, slots(tasks, contestants), sitting, source)
                    : rank(new ModelRace(order.models(), config, file, tasks, order.rounds()), tasks, sitting, source);
        }
    }

    private record Sitting(ExperimentFolder archive, Journal journal, TaskRunner.Bench bench) {}

    private Result compare(ArmRoutes arms, List<PlannedRun> slots, Sitting sitting, String source) throws IOException {
        Optional<String> stop = new RunScheduler(
                        sitting.bench(), sitting.journal(), sitting.archive(), progress, slots, slot -> true)
                .hold(order.jobs());
        List<PairedRuns> trios = trios(slots, sitting.journal());
        ExperimentStatus status = status(slots, sitting, stop, sitting.archive().writeRecordings(trios, arms));
        Map<Arm, String> names = new EnumMap<>(Arm.class);
        arms.arms().forEach((arm, contestant) -> names.put(arm, contestant.name()));
        EvalFinding findings = new EvalFinding(source, names, status, trios, order.margin());
        return new Result(findings.finding(), findings.json(), status.complete());
    }

    private Result rank(ModelRace race, List<EvalTask> tasks, Sitting sitting, String source) {
        progress.say(race.estimate(order.maxUsd()));
        List<PlannedRun> slots = slots(tasks, race.contestants());
        Optional<String> stop = new RunScheduler(
                        sitting.bench(),
                        sitting.journal(),
                        sitting.archive(),
                        progress,
                        slots,
                        slot -> race.stillIn(slot.contestant(), sitting.journal()))
                .hold(order.jobs());
        return race.result(
                source,
                sitting.journal(),
                status(
                        slots.stream()
                                .filter(slot -> !race.isOut(slot.contestant()))
                                .toList(),
                        sitting,
                        stop,
                        List.of()),
                order.margin());
    }

    private ExperimentStatus status(
            List<PlannedRun> slots, Sitting sitting, Optional<String> stop, List<Path> recordings) {
        Journal journal = sitting.journal();
        return new ExperimentStatus(
                slots.size(),
                slots.stream()
                        .flatMap(slot -> journal.find(slot).stream())
                        .filter(RunResult::counted)
                        .count(),
                losses(slots, journal, sitting.archive()),
                journal.spent(),
                order.maxUsd(),
                stop.orElse(null),
                sitting.archive().folder(),
                recordings);
    }

    /** Without one, every model would fail these tasks alike, at full price. */
    private void requireTerminal() throws IOException {
        try (RunFolder scratch = new RunFolder()) {
            host.toolboxes()
                    .objection(host.policy(host.setup().home().launcher()), scratch.work())
                    .ifPresent(reason -> {
                        throw new ConfigException(reason);
                    });
        }
    }

    /** Every task once before any twice, since more tasks tell more than more runs. Arms that run together share the provider's mood. */
    private List<PlannedRun> slots(List<EvalTask> tasks, List<Contestant> contestants) {
        List<PlannedRun> slots = new ArrayList<>();
        for (int round = 1; round <= order.rounds(); round++) {
            for (EvalTask task : tasks) {
                for (Contestant contestant : contestants) {
                    slots.add(new PlannedRun(task, round, contestant));
                }
            }
        }
        return slots;
    }

    private static List<PairedRuns> trios(List<PlannedRun> slots, Journal journal) {
        List<PairedRuns> trios = new ArrayList<>();
        for (int at = 0; at < slots.size(); at += Arm.values().length) {
            List<RunResult> runs = slots.subList(at, at + Arm.values().length).stream()
                    .flatMap(slot -> journal.find(slot).stream())
                    .filter(RunResult::counted)
                    .toList();
            if (runs.size() == Arm.values().length) {
                trios.add(new PairedRuns(
                        slots.get(at).task(), slots.get(at).round(), runs.get(0), runs.get(1), runs.get(2)));
            }
        }
        return trios;
    }

    private List<ExperimentStatus.Loss> losses(List<PlannedRun> slots, Journal journal, ExperimentFolder archive) {
        return slots.stream()
                .flatMap(slot -> journal.find(slot).filter(run -> !run.counted()).stream()
                        .map(run -> {
                            Path log = archive.file(slot, ".log");
                            return new ExperimentStatus.Loss(
                                    slot.task().id(),
                                    order.models().isEmpty()
                                            ? slot.contestant().role()
                                            : slot.contestant().name(),
                                    slot.round(),
                                    run.remark(),
                                    Files.exists(log) ? log : null);
                        }))
                .toList();
    }

    private Path folder() throws IOException {
        if (order.folder() != null) {
            return order.folder();
        }
        Path source = order.source().toRealPath();
        String name =
                String.valueOf(source.getFileName()).replaceFirst("\\..*", "").replaceAll("[^\\w-]", "_");
        return host.setup()
                .home()
                .folder()
                .resolve("evals")
                .resolve(name + "-" + Digest.of(source.toString()).substring(0, 8));
    }

    /** These hold answers or keys. */
    private Set<Path> hidden(ExperimentFolder archive) throws IOException {
        Set<Path> hidden = new HashSet<>();
        for (Path path : List.of(order.source(), routes, host.setup().home().folder(), archive.folder())) {
            if (Files.exists(path)) {
                hidden.add(path.toRealPath());
            }
        }
        return hidden;
    }
}
