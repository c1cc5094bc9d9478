package dev.turnout.lab.internal.savings;

import static dev.turnout.lab.internal.present.Figures.count;
import static dev.turnout.lab.internal.present.Figures.dollars;
import static dev.turnout.lab.internal.present.Figures.percent;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.BarChart;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.lab.internal.savings.SpendHistory.Dimension;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Where the money went and what else it could have been, for a person and as JSON. */
record SavingsFinding(SpendHistory history, Savings.Order order) {
    private static final int MOST_ROWS = 14;

    Finding finding() {
        String title =
                "Savings: " + count(history.total.calls, "call") + " in " + count(history.transcripts, "transcript");
        if (history.total.calls == 0) {
            return new Finding(
                    title,
                    List.of(),
                    List.of("No call of Claude Code or Codex was found"
                            + (order.paths().isEmpty() ? " in their usual folders" : " in " + order.paths())
                            + ". Name the folder that holds the transcripts, or widen --since."));
        }
        List<FindingBlock> blocks = new ArrayList<>();
        Stream.of(Dimension.MODEL, Dimension.PROJECT, Dimension.DAY, Dimension.AGENT)
                .map(this::table)
                .forEach(blocks::add);
        if (!history.scenarios.isEmpty()) {
            blocks.addAll(repriced());
        }
        return new Finding(title, blocks, conclusion());
    }

    ObjectNode json() {
        ObjectNode json = Json.object()
                .put("version", 1)
                .put("api_equivalent", true)
                .put("transcripts", history.transcripts)
                .put("damaged_lines", history.damagedLines);
        json.set("total", history.total.json());
        for (Dimension dimension : Dimension.values()) {
            ArrayNode rows = json.putArray("by_" + word(dimension));
            history.by(dimension)
                    .forEach((name, spend) -> rows.addObject().put("name", name).setAll(spend.json()));
        }
        ArrayNode repriced = json.putArray("repriced");
        history.scenarios.forEach((scenario, cost) -> repriced.addObject()
                .put("name", word(scenario))
                .put("estimate", true)
                .put("cost_usd", cost.stripTrailingZeros())
                .put("saving_usd", history.total.known.subtract(cost).stripTrailingZeros()));
        finding().conclusion().forEach(json.putArray("conclusion")::add);
        return json;
    }

    private FindingTable table(Dimension by) {
        Comparator<Map.Entry<String, Spend>> order =
                by == Dimension.DAY ? Map.Entry.comparingByKey() : Comparator.comparing(row -> row.getValue().known);
        int all = history.by(by).size();
        return new FindingTable(
                "By " + word(by)
                        + (all > MOST_ROWS
                                ? ": the " + MOST_ROWS + (by == Dimension.DAY ? " latest" : " dearest") + " of " + all
                                : ""),
                List.of(
                        FindingTable.words(word(by)),
                        FindingTable.figures("calls"),
                        FindingTable.figures("prompt tokens"),
                        FindingTable.figures("from cache"),
                        FindingTable.figures("output tokens"),
                        FindingTable.figures("cost")),
                history.by(by).entrySet().stream()
                        .sorted(order.reversed())
                        .limit(MOST_ROWS)
                        .map(row -> List.of(
                                row.getKey(),
                                count(row.getValue().calls),
                                count(row.getValue().usage.prompt()),
                                percent(row.getValue().cacheShare()),
                                count(row.getValue().usage.output()),
                                row.getValue().inWords()))
                        .toList());
    }

    private List<FindingBlock> repriced() {
        Map<String, BigDecimal> costs = new LinkedHashMap<>(Map.of("as it ran", history.total.known));
        history.scenarios.forEach((scenario, cost) -> costs.put(scenario.phrase, cost));
        return List.of(
                new FindingTable(
                        "The same tokens, repriced with lost caches counted",
                        List.of(FindingTable.words(""), FindingTable.figures("cost"), FindingTable.figures("saving")),
                        costs.entrySet().stream()
                                .map(row -> List.of(
                                        row.getKey(),
                                        dollars(row.getValue()),
                                        dollars(history.total.known.subtract(row.getValue()))))
                                .toList()),
                new BarChart(
                        "Cost of the same tokens",
                        AxisUnit.USD,
                        List.copyOf(costs.keySet()),
                        List.of(new BarChart.Series(
                                "cost",
                                costs.values().stream()
                                        .map(BigDecimal::doubleValue)
                                        .toList()))));
    }

    private List<String> conclusion() {
        List<String> words = new ArrayList<>(List.of(
                "This work cost %s at API list prices, with %s of its prompts read from a cache. On a subscription, all these dollars are API equivalents, and no bill."
                        .formatted(history.total.inWords(), percent(history.total.cacheShare()))));
        if (history.total.unpriced > 0) {
            words.add("No price is known for " + count(history.total.unpriced, "call")
                    + ", which every cost here leaves out.");
        }
        if (history.damagedLines > 0) {
            words.add(count(history.damagedLines, "line") + " could not be read, so some calls may be missing.");
        }
        if (history.scenarios.isEmpty()) {
            return words;
        }
        String client = Collections.max(
                        history.by(Dimension.CLIENT).entrySet(), Comparator.comparing(row -> row.getValue().known))
                .getKey();
        List<ModelTarget> models =
                Objects.requireNonNull(order.routes().get(client)).byPrice();
        Map.Entry<Scenario, BigDecimal> best =
                Collections.min(history.scenarios.entrySet(), Map.Entry.comparingByValue());
        words.add(
                "For %s the cheap model is %s, and the route's strong one is %s. This is repricing: it shows neither quality nor the extra turns that a cheaper model may need."
                        .formatted(
                                client,
                                models.getFirst().model(),
                                models.getLast().model()));
        words.add(
                best.getValue().compareTo(history.total.known) >= 0
                        ? "None of these would have cost less. To compare them on your own commits anyway:"
                        : "The cheapest is " + best.getKey().phrase
                                + ". To see whether it solves your own commits, beside the route and the strong model:");
        words.add("turnout init --for " + client
                + " && turnout eval --from-git . --check 'YOUR TEST COMMAND' --max-usd 20");
        return words;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
