package dev.turnout.lab.internal.replay;

import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.stats.Bootstrap;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code turnout replay}: reads a recording, plays its tasks, and says what it found. */
public final class Replay {
    static final JsonMapper JSON = Json.MAPPER
            .rebuild()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    /**
     * What to replay.
     *
     * @param routes null for the standard route under stand-in judges
     * @param judgeCap the most to spend on real judges; null to call none
     * @param sweep as the user wrote it; empty for the route's usual key
     * @param home Turnout's, which holds cached verdicts and updated prices
     */
    public record Order(
            Path recording,
            String weak,
            String strong,
            @Nullable RoutesFile routes,
            @Nullable String routeId,
            @Nullable BigDecimal judgeCap,
            @Nullable String sweep,
            @Nullable Path prices,
            long seed,
            Path home) {
        Path verdicts() {
            return home.resolve("verdicts");
        }
    }

    /** The finding, and the same as {@code --json} prints it. */
    public record Report(Finding finding, JsonNode data) {}

    private final Order order;
    private final InstantSource clock;
    private final ProgressMeter progress;
    private final RecordingSummary survey;
    private final RecordedPrices prices;
    private final RouteUnderTest candidate;
    private final Map<String, Side> sides;
    private final @Nullable Sweep sweep;

    private Replay(Order order, InstantSource clock, ProgressMeter progress) {
        this.order = order;
        this.clock = clock;
        this.progress = progress;
        RouteUnderTest own = order.routes() == null ? null : RouteUnderTest.of(order.routes(), order.routeId());
        RoutesConfig config = own == null ? null : own.config();
        this.survey = RecordingSummary.of(order.recording(), order.weak(), order.strong(), progress);
        this.prices = new RecordedPrices(
                config == null ? List.of() : List.copyOf(config.targets().values()),
                PriceLookup.in(order.home()),
                order.prices() != null || own == null ? order.prices() : own.catalogue(),
                clock.instant());
        this.candidate = own != null ? own : RouteUnderTest.standard(survey, prices);
        this.sides = candidate.sides(survey);
        for (Target target : candidate.route().targets()) {
            Side side = sides.get(target.name());
            if (side != null) {
                prices.borrow(survey.model(side), target);
            }
        }
        this.sweep = order.sweep() == null ? null : Sweep.of(order.sweep(), candidate);
    }

    public static Report run(Order order, InstantSource clock, ProgressMeter progress) {
        return new Replay(order, clock, progress).run();
    }

    private Report run() {
        Route route = candidate.route();
        RoutesConfig config = candidate.config();
        BigDecimal cap = order.judgeCap();
        if (config != null) {
            config.warnings().forEach(warning -> progress.say("warning: " + warning));
        }
        if (config == null || cap == null || route.consulted().isEmpty()) {
            boolean progressJudge = route.backend().equals("escalation");
            Judges calm = new FixedJudge(Side.WEAK, progressJudge);
            Judges alarmed = new FixedJudge(Side.STRONG, progressJudge);
            return play(route.consulted().isEmpty() ? List.of(calm) : List.of(calm, alarmed));
        }
        for (Target judge : route.consulted()) {
            progress.say(
                    "Verdicts that are not cached are asked of " + judge.model() + ", which is sent the recorded text"
                            + (judge.price().isPresent()
                                    ? ", until " + Figures.dollars(cap) + " is spent."
                                    : ". It has no known price, so --max-judge-usd holds only if it reports its costs."));
        }
        try (LiveJudges judges = new LiveJudges(config.secrets(), new VerdictCache(order.verdicts()), cap, clock)) {
            return play(List.of(judges));
        }
    }

    private Report play(List<Judges> judges) {
        List<Route> routes = new ArrayList<>(List.of(candidate.route()));
        if (sweep != null) {
            routes.addAll(sweep.routes().values());
        }
        TaskReplayer trials = new TaskReplayer(survey, prices, routes, sides, judges, clock.instant());
        List<TaskReplayer.Task> tasks = trials.play(order.recording(), progress);
        Policies lineup = new Policies(tasks, survey, judges.size() > 1, new Bootstrap(order.seed()), progress);
        LiveJudges.Bill bill = judges.getFirst() instanceof LiveJudges real ? real.bill() : null;
        double[] attached = tasks.stream()
                .map(TaskReplayer.Task::liveScore)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray();
        ReplayResults results = new ReplayResults(
                ReplayResults.VERSION,
                order.recording().toString(),
                survey.weak(),
                survey.strong(),
                survey.live(),
                tasks.size(),
                survey.leftOut(),
                survey.scored() ? tasks.size() : attached.length,
                attached.length == 0 ? null : Arrays.stream(attached).average().orElseThrow(),
                candidate.route().id(),
                candidate.route().backend(),
                bill != null ? ReplayResults.REAL : judges.size() > 1 ? ReplayResults.STAND_IN : "none",
                bill,
                trials.unfit(),
                order.seed(),
                lineup.policies(trials.unfit() == null),
                sweep == null || trials.unfit() != null ? null : lineup.swept(sweep));
        List<RoutedRun> courses = tasks.stream()
                .flatMap(task -> task.routed().stream().limit(1).flatMap(List::stream))
                .toList();
        List<String> notes = new Assumptions(results, survey, prices, candidate.route(), sides, courses).all();
        Conclusion conclusion = Conclusion.of(results);
        ObjectNode data = JSON.valueToTree(results);
        data.put("verdict", conclusion.verdict().name().toLowerCase(Locale.ROOT));
        data.set("conclusion", JSON.valueToTree(conclusion.paragraphs()));
        data.set("notes", JSON.valueToTree(notes));
        return new Report(new ReplayFinding(results).finding(notes, conclusion), data);
    }
}
