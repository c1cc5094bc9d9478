package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.engine.internal.allowance.Budget;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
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
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code turnout eval} from end to end. */
public final class Experiment {
    private static final int MOST_RUNS = 1_000_000;
    private static final int OPENINGS = 200;

    /**
     * What to run.
     *
     * @param source a file of tasks, or with {@code recorded} a recording
     * @param limit the size of a sample of them
     * @param margin the greatest loss of accuracy that is worth a saving, as a fraction
     * @param folder null for one in Turnout's home that is named after the source
     */
    public record Order(
            Path source,
            boolean recorded,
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
        List<EvalTask> tasks = tasks(order, progress);
        try (AgentRuntime host = AgentRuntime.open(setup)) {
            return new Experiment(order, host, progress).run(tasks, gateways);
        } catch (IOException e) {
            throw new ConfigException("the experiment's folder cannot be used: " + e + "; name another with --out", e);
        }
    }

    private static List<EvalTask> tasks(Order order, ProgressMeter progress) {
        List<EvalTask> all = order.recorded()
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

    private Result run(List<EvalTask> tasks, Gateways gateways) throws IOException {
        ArmRoutes contestants = ArmRoutes.of(
                host.engine().config(),
                new RoutesFile(routes, Map.of()).settings(),
                order.route(),
                order.weak(),
                order.strong());
        host.payer().objection(contestants.route()).ifPresent(reason -> {
            throw new ConfigException(reason);
        });
        requireTerminal(tasks);
        ExperimentFolder archive = ExperimentFolder.create(folder());
        try (Journal journal = Journal.open(archive.journal())) {
            Path source = order.source().toAbsolutePath();
            TaskRunner.Bench bench = new TaskRunner.Bench(
                    host,
                    contestants.route(),
                    order.method(),
                    new BuiltInAgent(host, order.method()),
                    gateways,
                    new Budget(order.maxUsd(), "--max-usd", journal.spent(), journal::spend),
                    order.recorded()
                            ? host.setup().directory()
                            : source.resolveSibling("").normalize(),
                    hidden(archive),
                    new CancellationToken());
            List<PlannedRun> slots = slots(tasks, contestants);
            Optional<String> stop = new RunScheduler(bench, journal, archive, progress, slots).hold(order.jobs());
            List<PairedRuns> trios = trios(slots, journal);
            ExperimentStatus status = new ExperimentStatus(
                    slots.size(),
                    slots.stream()
                            .flatMap(slot -> journal.find(slot).stream())
                            .filter(RunResult::counted)
                            .count(),
                    losses(slots, journal, archive),
                    journal.spent(),
                    order.maxUsd(),
                    stop.orElse(null),
                    archive.folder(),
                    archive.writeRecordings(trios, contestants));
            Map<Arm, String> names = new EnumMap<>(Arm.class);
            contestants.arms().forEach((arm, contestant) -> names.put(arm, contestant.name()));
            EvalFinding findings = new EvalFinding(
                    String.valueOf(source.normalize().getFileName()), names, status, trios, order.margin());
            return new Result(findings.finding(), findings.json(), status.complete());
        }
    }

    /** Without one, every model would fail these tasks alike, at full price. */
    private void requireTerminal(List<EvalTask> tasks) throws IOException {
        if (tasks.stream()
                .anyMatch(task -> task.check() != null || (task.workspace() != null && task.command() == null))) {
            try (RunFolder scratch = new RunFolder()) {
                host.toolboxes()
                        .objection(host.policy(host.setup().home().launcher()), scratch.work())
                        .ifPresent(reason -> {
                            throw new ConfigException(reason);
                        });
            }
        }
    }

    /** Every task once before any twice, since more tasks tell more than more runs. Arms that run together share the provider's mood. */
    private List<PlannedRun> slots(List<EvalTask> tasks, ArmRoutes contestants) {
        List<PlannedRun> slots = new ArrayList<>();
        for (int round = 1; round <= order.rounds(); round++) {
            for (EvalTask task : tasks) {
                for (Arm arm : Arm.values()) {
                    slots.add(new PlannedRun(task, round, arm, contestants.get(arm)));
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

    private static List<ExperimentStatus.Loss> losses(
            List<PlannedRun> slots, Journal journal, ExperimentFolder archive) {
        return slots.stream()
                .flatMap(slot -> journal.find(slot).filter(run -> !run.counted()).stream()
                        .map(run -> {
                            Path log = archive.file(slot, ".log");
                            return new ExperimentStatus.Loss(
                                    slot.task().id(),
                                    slot.arm(),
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
