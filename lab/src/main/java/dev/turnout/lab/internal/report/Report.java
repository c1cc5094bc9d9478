package dev.turnout.lab.internal.report;

import dev.turnout.lab.internal.present.Finding;
import dev.turnout.ledger.internal.Incident;
import dev.turnout.ledger.internal.SumKey;
import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where the calls and the money went.
 *
 * @param groups the dearest first
 * @param moreGroups whether cheaper groups were left out
 * @param brokenRoutes those whose judge mostly fails
 * @param reasons for each kind that occurred, the commonest among the latest {@link #REASONS_READ}
 */
public record Report(
        Totals.Scope scope,
        Grouping by,
        Group total,
        List<Group> models,
        List<Group> groups,
        boolean moreGroups,
        Totals.Series overTime,
        CostRange range,
        Offload offload,
        List<Group> brokenRoutes,
        Map<Incident, List<Reason>> reasons) {

    static final int REASONS_READ = 1000;
    private static final int REASONS_KEPT = 5;

    /** {@code receiptId} is the latest receipt with this reason. */
    public record Reason(String text, long count, String receiptId) {}

    public static Report read(Totals totals, Totals.Scope scope, Grouping by, int mostGroups) {
        List<Map.Entry<SumKey, Sums>> heads = totals.byHead(scope);
        Sums whole = heads.stream().map(Map.Entry::getValue).reduce(Sums.NONE, Sums::plus);
        Group total = new Group("total", whole, whole);
        List<Group> groups = by == Grouping.SESSION
                ? totals.bySession(scope, mostGroups + 1).stream()
                        .map(session -> new Group(session.getKey(), session.getValue(), whole))
                        .toList()
                : Group.of(heads, by, whole);
        Map<Incident, List<Reason>> reasons = new EnumMap<>(Incident.class);
        for (Incident kind : Incident.values()) {
            if (whole.count(kind.count()) > 0) {
                reasons.put(kind, commonest(totals.reasons(scope, kind, REASONS_READ)));
            }
        }
        Totals.Series overTime = totals.overTime(scope);
        Offload offload = Offload.of(heads);
        return new Report(
                scope,
                by,
                total,
                Group.of(heads, Grouping.MODEL, whole),
                groups.stream().limit(mostGroups).toList(),
                groups.size() > mostGroups,
                overTime,
                CostRange.of(total, overTime, offload),
                offload,
                Group.of(heads, Grouping.ROUTE, whole).stream()
                        .filter(Group::judgeIsBroken)
                        .toList(),
                reasons);
    }

    /** Such as "route auto, since 2026-10-22T09:30:00Z". */
    public static String subject(Totals.Scope scope) {
        List<String> parts = new ArrayList<>();
        if (scope.route() != null) {
            parts.add("route " + scope.route());
        }
        if (scope.key() != null) {
            parts.add("key " + scope.key());
        }
        if (scope.from() != null) {
            parts.add("since " + scope.from());
        }
        if (scope.until() != null) {
            parts.add("until " + scope.until());
        }
        return parts.isEmpty() ? "all receipts" : String.join(", ", parts);
    }

    public Finding finding() {
        return new ReportFinding(this).write();
    }

    public ObjectNode json() {
        ObjectNode json = Json.object()
                .put("version", 1)
                .put("since", Objects.toString(scope.from(), null))
                .put("until", Objects.toString(scope.until(), null))
                .put("route", scope.route())
                .put("key", scope.key())
                .put("by", by.word());
        json.set("total", total.json());
        json.set("cost_range", range.json());
        json.set("breakeven", offload.json());
        add(models, json.putArray("models"));
        add(groups, json.putArray("groups"));
        json.put("more_groups", moreGroups);
        brokenRoutes.stream().map(Group::name).forEach(json.putArray("broken_routes")::add);
        ObjectNode why = json.putObject("reasons");
        for (Incident kind : Incident.values()) {
            ArrayNode list = why.putArray(kind.name().toLowerCase(Locale.ROOT));
            for (Reason reason : reasons.getOrDefault(kind, List.of())) {
                list.addObject()
                        .put("reason", reason.text())
                        .put("count", reason.count())
                        .put("receipt_id", reason.receiptId());
            }
        }
        ArrayNode steps = json.putObject("over_time")
                .put("step_seconds", overTime.step().toSeconds())
                .putArray("steps");
        for (Totals.Step step : overTime.steps()) {
            steps.addObject()
                    .put("start", step.start().toString())
                    .put("turns", step.turns())
                    .put("known_cost_usd", step.cost())
                    .put("baseline_cost_usd", step.baseline())
                    .put("unpriced_calls", step.unpricedCalls());
        }
        finding().conclusion().forEach(json.putArray("conclusion")::add);
        return json;
    }

    private static void add(List<Group> groups, ArrayNode list) {
        groups.forEach(group -> list.addObject().put("name", group.name()).setAll(group.json()));
    }

    private static List<Reason> commonest(List<Totals.Reason> newestFirst) {
        Map<String, Reason> counted = new LinkedHashMap<>();
        for (Totals.Reason each : newestFirst) {
            counted.merge(
                    each.text(),
                    new Reason(each.text(), 1, each.receiptId()),
                    (known, next) -> new Reason(known.text(), known.count() + 1, known.receiptId()));
        }
        return counted.values().stream()
                .sorted(Comparator.comparingLong(Reason::count).reversed())
                .limit(REASONS_KEPT)
                .toList();
    }
}
