package dev.turnout.lab.internal.report;

import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A report's rows beside those of the period before. A period without a start has none before it. */
public record Breakdown(Report now, @Nullable Report before) {
    private static final List<String> CSV_FIELDS = List.of(
            "turns",
            "calls",
            "prompt_tokens",
            "output_tokens",
            "known_cost_usd",
            "estimated_cost_usd",
            "unpriced_calls",
            "previous_cost_usd");

    public static Breakdown read(Totals totals, Totals.Scope scope, Grouping by, int mostGroups, ZonedDateTime clock) {
        Report now = Report.read(totals, scope, by, mostGroups);
        if (scope.from() == null) {
            return new Breakdown(now, null);
        }
        ZonedDateTime from = scope.from().atZone(clock.getZone());
        ZonedDateTime until = scope.until() == null ? clock : scope.until().atZone(clock.getZone());
        return new Breakdown(
                now,
                Report.read(
                        totals,
                        new Totals.Scope(
                                startBefore(from, until).toInstant(), scope.from(), scope.route(), scope.key()),
                        by,
                        mostGroups));
    }

    /** Whole months and days are compared with as many of the calendar's, whose lengths differ. */
    private static ZonedDateTime startBefore(ZonedDateTime from, ZonedDateTime until) {
        boolean wholeDays = from.toLocalTime().equals(LocalTime.MIDNIGHT)
                && until.toLocalTime().equals(LocalTime.MIDNIGHT);
        ChronoUnit unit = !wholeDays
                ? ChronoUnit.MINUTES
                : from.getDayOfMonth() == 1 && until.getDayOfMonth() == 1 ? ChronoUnit.MONTHS : ChronoUnit.DAYS;
        return from.minus(unit.between(from, until), unit);
    }

    public ObjectNode json() {
        Map<String, Group> earlier = new HashMap<>();
        if (before != null) {
            before.groups().forEach(group -> earlier.put(group.name(), group));
        }
        ObjectNode json = Json.object()
                .put("since", Objects.toString(now.scope().from(), null))
                .put("until", Objects.toString(now.scope().until(), null))
                .put(
                        "previous_since",
                        before == null ? null : String.valueOf(before.scope().from()))
                .put("more_groups", now.moreGroups());
        json.set("total", row(now.total(), before == null ? null : before.total()));
        ArrayNode rows = json.putArray("groups");
        now.groups().forEach(group -> rows.add(row(group, earlier.remove(group.name()))));
        if (!now.moreGroups()) {
            earlier.values().stream()
                    .sorted(Comparator.comparing(Group::name))
                    .forEach(gone -> rows.add(
                            row(new Group(gone.name(), Sums.NONE, now.total().sums()), gone)));
        }
        return json;
    }

    public String csv() {
        StringBuilder csv = new StringBuilder(now.by().word() + "," + String.join(",", CSV_FIELDS) + "\r\n");
        for (JsonNode row : json().path("groups")) {
            csv.append(ReceiptCsv.quoted(row.path("name").asString()));
            CSV_FIELDS.forEach(field -> csv.append(',')
                    .append(row.path(field)
                            .decimalValueOpt()
                            .map(BigDecimal::toPlainString)
                            .orElse("")));
            csv.append("\r\n");
        }
        return csv.toString();
    }

    /** The change is null unless both costs are known whole. */
    private ObjectNode row(Group group, @Nullable Group earlier) {
        BigDecimal previous =
                earlier != null ? earlier.cost() : before == null || before.moreGroups() ? null : BigDecimal.ZERO;
        BigDecimal cost = group.cost();
        return group.json()
                .put("name", group.name())
                .put("previous_cost_usd", previous)
                .put("change_usd", previous == null || cost == null ? null : cost.subtract(previous));
    }
}
