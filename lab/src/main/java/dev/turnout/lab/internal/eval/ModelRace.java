package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.config.ModelFacts;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.rank.Ranking;
import dev.turnout.lab.internal.rank.RunTable;
import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.lab.internal.stats.Difference;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** {@code turnout eval --models}: each model does each task, until it is clearly out. */
final class ModelRace {
    private static final long SEED = 1;

    /** The question is asked again after every task, so it has to be stricter than a single test. */
    private static final double OUT_AT = 0.01;

    /** An agent's task, where nothing better is known: some thirty turns, mostly read from a cache. */
    private static final Usage AGENT_TASK = new Usage(10_000, 900_000, 50_000, 0, 12_000, 0);

    private final Map<Contestant, ModelTarget> models = new LinkedHashMap<>();
    private final List<EvalTask> tasks;
    private final int rounds;
    private final Map<Contestant, String> out = new LinkedHashMap<>();

    ModelRace(List<String> names, RoutesConfig config, Settings file, List<EvalTask> tasks, int rounds) {
        this.tasks = tasks;
        this.rounds = rounds;
        for (String name : names) {
            ModelTarget target = find(name, config);
            Contestant.requirePrice(target);
            if (models.values().stream().anyMatch(other -> other.name().equals(target.name()))) {
                throw new ConfigException("--models names " + target + " twice; remove one");
            }
            models.put(Contestant.alone("model", name, target, null, file), target);
        }
    }

    List<Contestant> contestants() {
        return List.copyOf(models.keySet());
    }

    String estimate(BigDecimal cap) {
        Map<String, BigDecimal> costs = new LinkedHashMap<>();
        models.forEach((model, target) -> costs.put(
                model.name(),
                tasks.stream()
                        .map(task -> estimate(target, task))
                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                        .multiply(BigDecimal.valueOf(rounds))));
        return "Estimate, from typical tasks and not from yours: about %s (%s). The cap is %s."
                .formatted(
                        Figures.dollars(costs.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add)),
                        costs.entrySet().stream()
                                .map(cost -> cost.getKey() + " " + Figures.dollars(cost.getValue()))
                                .collect(Collectors.joining(", ")),
                        Dollars.exact(cap));
    }

    /** Whether a model is still worth paying for. It is not once another that costs no more has clearly solved more. */
    synchronized boolean stillIn(Contestant model, Journal journal) {
        for (Contestant other : contestants()) {
            if (!out.containsKey(model) && !out.containsKey(other) && !other.equals(model)) {
                RunTable table = table(List.of(model, other), journal);
                double[] own = scores(table, model);
                Difference lead = own.length < Bootstrap.FEWEST_TASKS
                        ? null
                        : new Bootstrap(SEED).difference(scores(table, other), own);
                // A cheaper model may still be a ladder's first rung, unless it solves nothing.
                if (lead != null
                        && lead.better()
                        && lead.pValue() <= OUT_AT
                        && (cost(table, other) <= cost(table, model)
                                || Arrays.stream(own).sum() == 0)) {
                    out.put(
                            model,
                            "%s was stopped after %s, on which it scored %s points less than %s."
                                    .formatted(
                                            model.name(),
                                            Figures.count(own.length, "task"),
                                            Figures.points(lead.interval().estimate()),
                                            other.name()));
                }
            }
        }
        return !out.containsKey(model);
    }

    synchronized boolean isOut(Contestant model) {
        return out.containsKey(model);
    }

    synchronized Experiment.Result result(String source, Journal journal, ExperimentStatus status, double margin) {
        Ranking ranking = new Ranking(
                table(contestants().stream().filter(model -> !isOut(model)).toList(), journal),
                margin,
                SEED,
                this::targetKeys);
        List<String> conclusion = Stream.of(
                        status.warning().stream(), out.values().stream(), ranking.conclusion().stream())
                .flatMap(words -> words)
                .toList();
        ObjectNode json = ranking.json().setAll(status.json());
        out.keySet().stream().map(Contestant::name).forEach(json.putArray("stopped_early")::add);
        conclusion.forEach(json.putArray("conclusion")::add);
        return new Experiment.Result(
                new Finding(
                        "Ranking: " + source,
                        Stream.concat(ranking.blocks().stream(), status.blocks().stream())
                                .toList(),
                        conclusion),
                json,
                status.complete());
    }

    /** The tasks that all these models have done. A task's runs are averaged. */
    private RunTable table(List<Contestant> some, Journal journal) {
        List<EvalTask> shared = tasks.stream()
                .filter(task -> some.stream()
                        .noneMatch(model -> runs(model, task, journal).isEmpty()))
                .toList();
        Map<String, List<RunTable.Run>> table = new LinkedHashMap<>();
        some.forEach(model -> table.put(
                model.name(),
                shared.stream().map(task -> mean(runs(model, task, journal))).toList()));
        return new RunTable(table, false);
    }

    private List<RunResult> runs(Contestant model, EvalTask task, Journal journal) {
        return IntStream.rangeClosed(1, rounds)
                .boxed()
                .flatMap(round -> journal.find(new PlannedRun(task, round, model)).stream())
                .filter(run -> run.counted() && run.score() != null)
                .toList();
    }

    private static RunTable.Run mean(List<RunResult> runs) {
        return new RunTable.Run(
                runs.stream().collect(Collectors.averagingDouble(run -> Objects.requireNonNull(run.score()))),
                runs.stream()
                        .collect(Collectors.averagingDouble(
                                run -> run.knownCost().doubleValue())),
                runs.stream().anyMatch(run -> run.checkPassed() == null)
                        ? null
                        : runs.stream()
                                .collect(Collectors.averagingInt(
                                        run -> Boolean.TRUE.equals(run.checkPassed()) ? 1 : 0)));
    }

    private static double[] scores(RunTable table, Contestant model) {
        return Objects.requireNonNull(table.runs().get(model.name())).stream()
                .mapToDouble(RunTable.Run::score)
                .toArray();
    }

    private static double cost(RunTable table, Contestant model) {
        return Objects.requireNonNull(table.runs().get(model.name())).stream()
                .mapToDouble(RunTable.Run::cost)
                .sum();
    }

    private String targetKeys(String name) {
        ModelTarget target = models.entrySet().stream()
                .filter(model -> model.getKey().name().equals(name))
                .findFirst()
                .orElseThrow()
                .getValue();
        Price own = target.tariff().configured();
        return "id = " + Json.MAPPER.writeValueAsString(target.model()) + ", llm_client = "
                + Json.MAPPER.writeValueAsString(target.provider())
                + (own == null
                        ? ""
                        : ", price = { input = " + own.input().base().toPlainString() + ", output = "
                                + own.output().base().toPlainString() + " }");
    }

    private static BigDecimal estimate(ModelTarget target, EvalTask task) {
        Price price = target.price().orElse(Price.FREE);
        return task.check() == null && task.command() == null
                ? price.cost(Usage.of(TokenEstimate.of(task.opening()) + 2_000, 1_000))
                : price.cost(AGENT_TASK);
    }

    /** A target by its name or its model's id, or else a model that one of the file's clients is known to sell. */
    private static ModelTarget find(String name, RoutesConfig config) {
        return Stream.of(
                        Stream.ofNullable(config.targets().get(name)),
                        config.targets().values().stream()
                                .filter(target -> target.model().equalsIgnoreCase(name)),
                        config.clients().values().stream()
                                .map(client -> new ModelTarget(
                                        name,
                                        name,
                                        client,
                                        ModelFacts.NONE,
                                        new ModelTarget.Shaping(null, null, Json.object(), List.of()),
                                        config.tariffs()))
                                .filter(target -> target.price().isPresent()))
                .flatMap(some -> some)
                .filter(target -> !target.client().forwardAuth())
                .findFirst()
                .orElseThrow(() -> new ConfigException("--models: `" + name
                        + "` is no target with a key of its own, and no client of the routes file is known to sell it; "
                        + Suggestions.remedy(name, config.targets().keySet())));
    }
}
