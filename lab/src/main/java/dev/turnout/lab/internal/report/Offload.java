package dev.turnout.lab.internal.report;

import static dev.turnout.lab.internal.present.Figures.NONE;
import static dev.turnout.lab.internal.present.Figures.count;
import static dev.turnout.lab.internal.present.Figures.dollars;
import static dev.turnout.lab.internal.present.Figures.percent;

import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.ledger.internal.SumKey;
import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Sums.Count;
import dev.turnout.ledger.internal.Sums.Money;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The break-even line as receipts give it, and where the real traffic stands. */
public record Offload(List<Route> routes, Route all) {
    /** {@code weak} is the estimated cost on the cheap model alone; null where that model served nothing. */
    public record Route(String id, Sums sums, @Nullable BigDecimal weak) {
        public Optional<BreakEven> line() {
            return Optional.ofNullable(weak)
                    .map(cost -> new BreakEven(sums.usd(Money.COMPARED_JUDGE_COST), sums.usd(Money.BASELINE), cost));
        }

        public @Nullable Double ofTurns() {
            return sums.share(Count.OFFLOADED, Count.COMPARED);
        }

        /** Each turn weighs what it would cost on the strong model. This is the share that the formula means. */
        public @Nullable Double ofWork() {
            return Group.ratio(sums.usd(Money.OFFLOADED_BASELINE), sums.usd(Money.BASELINE));
        }

        @Nullable
        Boolean clears() {
            Double share = ofWork();
            Double least = line().map(BreakEven::minOffload).orElse(null);
            if (weak == null) {
                return null;
            }
            return least != null && share != null && share > least;
        }

        ObjectNode json() {
            return line().map(BreakEven::json)
                    .orElseGet(() -> Json.object().putNull("min_offload").putNull("can_pay"))
                    .put("turns", sums.count(Count.COMPARED))
                    .put("offload", ofTurns())
                    .put("offload_by_cost", ofWork())
                    .put("clears", clears());
        }

        List<String> row() {
            return List.of(
                    id,
                    count(sums.count(Count.COMPARED)),
                    dollars(sums.usd(Money.COMPARED_JUDGE_COST)),
                    dollars(sums.usd(Money.BASELINE)),
                    weak == null ? NONE : dollars(weak),
                    percent(line().map(BreakEven::minOffload).orElse(null)),
                    percent(ofTurns()),
                    percent(ofWork()));
        }
    }

    /** Leaves out the routes that show no sign of choosing, such as a passthrough: they would dilute the offload. */
    public static Offload of(List<Map.Entry<SumKey, Sums>> heads) {
        Map<String, Sums> sums = new TreeMap<>();
        Map<String, Set<String>> answerers = new HashMap<>();
        for (Map.Entry<SumKey, Sums> entry : heads) {
            SumKey head = entry.getKey();
            sums.merge(head.route(), entry.getValue(), Sums::plus);
            if (entry.getValue().count(Count.COMPARED) > entry.getValue().count(Count.FALLBACKS)) {
                answerers
                        .computeIfAbsent(head.route(), route -> new HashSet<>())
                        .add(head.label());
            }
        }
        List<Route> routes = new ArrayList<>();
        sums.forEach((id, sum) -> {
            BigDecimal weak = weak(sum, answerers.getOrDefault(id, Set.of()).size());
            // Money is not what a subscription saves, and a shadow route has saved none yet.
            if (sum.usd(Money.BASELINE).signum() > 0
                    && sum.count(Count.SUBSCRIPTION_TURNS) + sum.count(Count.SHADOW_TURNS) == 0
                    && (weak != null || sum.count(Count.JUDGE_CALLS) > 0)) {
                routes.add(new Route(id, sum, weak));
            }
        });
        List<Route> measured =
                routes.stream().filter(route -> route.weak() != null).toList();
        Sums total = (measured.isEmpty() ? routes : measured)
                .stream().map(Route::sums).reduce(Sums.NONE, Sums::plus);
        BigDecimal weak = measured.stream()
                .flatMap(route -> route.line().stream())
                .map(BreakEven::weak)
                .reduce(BigDecimal::add)
                .orElse(null);
        return new Offload(routes, new Route("(together)", total, weak));
    }

    /** The cheap model's price relative to the strong one's, on the turns that it served, holds for all turns. */
    private static @Nullable BigDecimal weak(Sums sums, int answerers) {
        BigDecimal strong = sums.usd(Money.BASELINE);
        BigDecimal avoided = sums.usd(Money.OFFLOADED_BASELINE);
        if (avoided.signum() > 0) {
            return strong.multiply(sums.usd(Money.OFFLOADED_COST))
                    .divide(avoided, 12, RoundingMode.HALF_UP)
                    .stripTrailingZeros();
        }
        // Several models answered, and none for less than the dearest.
        return answerers > 1 ? strong : null;
    }

    public ObjectNode json() {
        ObjectNode json = all.json().put("estimate", true);
        ArrayNode list = json.putArray("routes");
        routes.forEach(route -> list.addObject().put("route", route.id()).setAll(route.json()));
        return json;
    }

    public Finding finding(String subject) {
        List<String> conclusion = new ArrayList<>(conclusion());
        conclusion.add(BreakEven.CAVEAT);
        return new Finding("Break-even: " + subject, blocks(), conclusion);
    }

    List<FindingBlock> blocks() {
        if (routes.isEmpty()) {
            return List.of();
        }
        List<List<String>> rows =
                new ArrayList<>(routes.stream().map(Route::row).toList());
        if (routes.stream().filter(route -> route.weak() != null).count() > 1) {
            rows.add(all.row());
        }
        List<FindingBlock> blocks = new ArrayList<>(List.of(new FindingTable(
                "Minimum offload = J / (S - W), with S and W estimated",
                List.of(
                        FindingTable.words("route"),
                        FindingTable.figures("turns"),
                        FindingTable.figures("judge (J)"),
                        FindingTable.figures("strong (S)"),
                        FindingTable.figures("cheap (W)"),
                        FindingTable.figures("minimum"),
                        FindingTable.figures("real, of turns"),
                        FindingTable.figures("real, by cost")),
                rows)));
        Double share = all.ofWork();
        if (share != null) {
            Chart.Point actual =
                    Chart.Point.at(share, all.sums().usd(Money.COMPARED_COST).doubleValue());
            all.line().ifPresent(line -> blocks.add(line.chart(List.of(actual))));
        }
        return blocks;
    }

    List<String> conclusion() {
        BreakEven line = all.line().orElse(null);
        if (line == null) {
            String cause = routes.isEmpty()
                    ? "These receipts hold no routed turn with known prices."
                    : "No turn was served by a cheaper model, so the judge's %s bought no saving, and the cheap model's cost cannot be estimated."
                            .formatted(dollars(all.sums().usd(Money.COMPARED_JUDGE_COST)));
            return List.of(cause + " To work the line out from your own figures, give --judge, --strong and --weak.");
        }
        List<String> conclusion = new ArrayList<>(List.of(line.verdict() + (line.canPay() ? standing() : "")));
        if (routes.size() > 1) {
            routes.stream()
                    .filter(route -> !Boolean.TRUE.equals(route.clears()))
                    .forEach(route -> conclusion.add("The route " + route.id() + " does not clear its own line."));
        }
        return conclusion;
    }

    private String standing() {
        boolean clears = Boolean.TRUE.equals(all.clears());
        BigDecimal excess =
                all.sums().usd(Money.COMPARED_COST).subtract(all.sums().usd(Money.BASELINE));
        return " The real offload is %s of turns and %s by cost, which %s the line.%s"
                .formatted(
                        percent(all.ofTurns()),
                        percent(all.ofWork()),
                        clears ? "clears" : "does not clear",
                        clears && excess.signum() > 0
                                ? " Yet with discarded answers and lost caches, routing cost about " + dollars(excess)
                                        + " more than the strong model alone."
                                : "");
    }
}
