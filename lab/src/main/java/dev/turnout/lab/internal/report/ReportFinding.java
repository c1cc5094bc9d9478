package dev.turnout.lab.internal.report;

import static dev.turnout.lab.internal.present.Figures.NONE;
import static dev.turnout.lab.internal.present.Figures.count;
import static dev.turnout.lab.internal.present.Figures.dollars;
import static dev.turnout.lab.internal.present.Figures.percent;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.BarChart;
import dev.turnout.lab.internal.present.Chart;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.ledger.internal.Incident;
import dev.turnout.ledger.internal.Sums.Count;
import dev.turnout.ledger.internal.Sums.Money;
import dev.turnout.ledger.internal.Totals;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A report in tables, plots and words. */
record ReportFinding(Report report) {
    private static final int MOST_BARS = 12;

    private record Column(String heading, Function<Group, String> cell) {
        static Column of(String heading, Count count) {
            return new Column(heading, group -> count(group.count(count)));
        }
    }

    Finding write() {
        String title = "Report: " + Report.subject(report.scope());
        if (report.total().count(Count.ENTRIES) == 0) {
            return new Finding(
                    title,
                    List.of(),
                    List.of("There are no such receipts. `turnout serve` and `turnout delegate` write them."));
        }
        List<FindingBlock> blocks = new ArrayList<>(List.of(summary()));
        blocks.add(groups(Grouping.MODEL, report.by() == Grouping.MODEL ? report.groups() : report.models()));
        blocks.add(shares(Grouping.MODEL, report.models()));
        if (report.by() != Grouping.MODEL) {
            blocks.add(groups(report.by(), report.groups()));
            blocks.add(shares(report.by(), report.groups()));
        }
        blocks.add(overTime());
        blocks.addAll(report.offload().blocks());
        report.reasons().forEach((kind, reasons) -> blocks.add(reasons(kind, reasons)));
        return new Finding(title, blocks, conclusion());
    }

    private FindingTable summary() {
        Group total = report.total();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "Spend",
                total.spendInWords(),
                "of which judging " + dollars(total.sums().usd(Money.JUDGE_COST))));
        rows.add(List.of(
                "Saving (estimate)",
                saving(total),
                total.count(Count.TASKS) > 0
                        ? "against each route's strong model, and each task's top rung"
                        : "against each route's strong model"));
        rows.add(row(
                "Turns",
                Count.TURNS,
                "%s answered, %s failed, %s cancelled",
                Count.ANSWERED,
                Count.FAILED,
                Count.CANCELLED));
        rows.add(row(
                "Calls", Count.CALLS, "and %s by judges, %s failed attempts", Count.JUDGE_CALLS, Count.FAILED_CALLS));
        rows.add(List.of(
                "Read from cache",
                percent(total.cacheRate()),
                "of %s; %s written to cache"
                        .formatted(
                                count(total.count(Count.PROMPT_TOKENS), "prompt token"),
                                percent(total.sums().share(Count.CACHE_WRITE_TOKENS, Count.PROMPT_TOKENS)))));
        rows.add(row("Escalations", Count.ESCALATIONS, ""));
        rows.add(row("Fallbacks", Count.FALLBACKS, ""));
        rows.add(row("Judge failures", Count.JUDGE_FAILURES, ""));
        rows.add(row("Refusals", Count.REFUSED, ""));
        if (total.shadowSaving() != null) {
            rows.add(List.of(
                    "Shadow saving (estimate)", dollars(total.shadowSaving()), "had the router's choices been served"));
        }
        if (total.count(Count.SUBSCRIPTION_TURNS) > 0) {
            rows.add(row(
                    "Spared the subscription",
                    Count.SPARED_TURNS,
                    "of %s turns, with %s tokens",
                    Count.SUBSCRIPTION_TURNS,
                    Count.SPARED_TOKENS));
        }
        rows.add(List.of(
                "Discarded answers",
                count(total.count(Count.DISCARDED_CALLS)),
                "known cost " + dollars(total.sums().usd(Money.DISCARDED_COST))));
        if (total.count(Count.TASKS) > 0) {
            rows.add(row(
                    "Delegated tasks",
                    Count.TASKS,
                    "%s failed or stopped, %s refused",
                    Count.TASKS_UNFINISHED,
                    Count.TASKS_REFUSED));
        }
        if (total.count(Count.CHECKED_ATTEMPTS) > 0) {
            rows.add(List.of(
                    "Verified tasks",
                    count(total.count(Count.VERIFIED_TASKS)),
                    "%s each; %s of checked attempts passed"
                            .formatted(costPerVerifiedTask(total), percent(total.passRate()))));
        }
        return new FindingTable(
                "", List.of(FindingTable.words(""), FindingTable.figures(""), FindingTable.words("")), rows);
    }

    private List<String> row(String name, Count figure, String detail, Count... details) {
        Object[] shown = List.of(details).stream()
                .map(each -> count(report.total().count(each)))
                .toArray();
        return List.of(name, count(report.total().count(figure)), detail.formatted(shown));
    }

    private FindingTable groups(Grouping by, List<Group> groups) {
        List<Column> columns = new ArrayList<>();
        if (by == Grouping.OPTION) {
            columns.add(Column.of("tasks", Count.TASKS));
            columns.add(Column.of("unfinished", Count.TASKS_UNFINISHED));
            if (report.total().count(Count.CHECKED_ATTEMPTS) > 0) {
                columns.add(new Column("pass rate", group -> percent(group.passRate())));
                columns.add(Column.of("verified", Count.VERIFIED_TASKS));
                columns.add(new Column("per verified task", ReportFinding::costPerVerifiedTask));
            }
        }
        columns.add(
                new Column("calls", group -> count(group.count(group.onlyJudges() ? Count.JUDGE_CALLS : Count.CALLS))));
        columns.add(new Column("of calls", group -> percent(group.callShare())));
        columns.add(new Column("spend", Group::spendInWords));
        columns.add(new Column("of spend", group -> percent(group.spendShare())));
        columns.add(new Column("cached", group -> percent(group.cacheRate())));
        if (by == Grouping.MODEL) {
            columns.add(Column.of("discarded", Count.DISCARDED_CALLS));
            columns.add(Column.of("failed", Count.FAILED_CALLS));
        } else {
            columns.add(Column.of("escalated", Count.ESCALATIONS));
            columns.add(Column.of("fell back", Count.FALLBACKS));
            columns.add(new Column(
                    "refused", group -> count(group.count(Count.REFUSED) + group.count(Count.TASKS_REFUSED))));
            columns.add(new Column("saving (est.)", ReportFinding::saving));
        }
        List<FindingTable.Column> headings = new ArrayList<>(List.of(FindingTable.words(by.word())));
        columns.forEach(column -> headings.add(FindingTable.figures(column.heading())));
        List<List<String>> rows = new ArrayList<>();
        for (Group group : groups) {
            List<String> row = new ArrayList<>(List.of(group.name()));
            columns.forEach(column -> row.add(column.cell().apply(group)));
            rows.add(row);
        }
        String cut = by == report.by() && report.moreGroups() ? ": the " + groups.size() + " dearest" : "";
        return new FindingTable("By " + by.word() + cut, headings, rows);
    }

    private static String costPerVerifiedTask(Group group) {
        return group.costPerVerifiedTask() == null ? NONE : dollars(group.costPerVerifiedTask());
    }

    private static String saving(Group group) {
        return group.saving() == null ? NONE : dollars(group.saving());
    }

    private static BarChart shares(Grouping by, List<Group> all) {
        List<Group> groups = all.stream().limit(MOST_BARS).toList();
        return new BarChart(
                "Share of calls against share of spend, by " + by.word(),
                AxisUnit.SHARE,
                groups.stream().map(Group::name).toList(),
                List.of(
                        new BarChart.Series(
                                "calls, without the judge's",
                                groups.stream()
                                        .map(group -> requireNonNullElse(group.callShare(), 0.0))
                                        .toList()),
                        new BarChart.Series(
                                "known spend",
                                groups.stream()
                                        .map(group -> requireNonNullElse(group.spendShare(), 0.0))
                                        .toList())));
    }

    private Chart overTime() {
        long minutes = report.overTime().step().toMinutes();
        return new Chart(
                "Spend by the " + (minutes == 1 ? "minute" : minutes == 60 ? "hour" : "day"),
                new Chart.Axis("UTC", AxisUnit.TIME, false),
                new Chart.Axis("spend", AxisUnit.USD, true),
                List.of(
                        line("known spend", Totals.Step::cost),
                        line("strong model alone (estimate)", Totals.Step::baseline)));
    }

    /** The line drops to zero where there was no traffic. */
    private Chart.Series line(String name, Function<Totals.Step, BigDecimal> value) {
        double length = report.overTime().step().toMillis() * 1.0;
        List<Chart.Point> points = new ArrayList<>();
        for (Totals.Step step : report.overTime().steps()) {
            double start = step.start().toEpochMilli() * 1.0;
            if (!points.isEmpty() && points.getLast().x() + length < start) {
                points.add(Chart.Point.at(points.getLast().x() + length, 0));
                points.add(Chart.Point.at(start - length, 0));
            }
            points.add(Chart.Point.at(start, value.apply(step).doubleValue()));
        }
        return new Chart.Series(name, true, points);
    }

    private FindingTable reasons(Incident kind, List<Report.Reason> reasons) {
        String noun = switch (kind) {
            case ESCALATION -> "escalations";
            case FALLBACK -> "fallbacks";
            case REFUSAL -> "refusals";
            case FAILURE -> "failed turns";
            case JUDGE_FAILURE -> "judge failures";
            case REFUSED_TASK -> "refused tasks";
        };
        long all = report.total().count(kind.count());
        boolean complete = reasons.stream().mapToLong(Report.Reason::count).sum() >= all;
        return new FindingTable(
                (complete ? "Reasons for " : "Commonest reasons for ")
                        + (all > Report.REASONS_READ ? "the latest " + count(Report.REASONS_READ) + " " : "")
                        + noun,
                List.of(
                        FindingTable.figures("count"),
                        FindingTable.words("latest receipt"),
                        FindingTable.words("reason")),
                reasons.stream()
                        .map(reason -> List.of(count(reason.count()), reason.receiptId(), reason.text()))
                        .toList());
    }

    private List<String> conclusion() {
        Group total = report.total();
        List<String> words = new ArrayList<>();
        report.brokenRoutes()
                .forEach(route -> words.add(
                        "The route %s is not working: its judge gave no verdict on %s, so it could not tell when the strong model was needed. Run `turnout doctor`."
                                .formatted(route.name(), count(route.count(Count.JUDGE_FAILURES), "turn"))));
        words.add("Spend was %s for %s. %s"
                .formatted(total.spendInWords(), count(total.count(Count.TURNS), "turn"), savingInWords()));
        if (total.count(Count.ESTIMATED_CALLS) > 0) {
            words.add(
                    "The estimated part is what allowances and budgets counted for %s of unknown cost. It errs high, and the shares, plots and savings leave it out."
                            .formatted(count(total.count(Count.ESTIMATED_CALLS), "call")));
        }
        if (total.uncountedCalls() > 0) {
            words.add(
                    "No cost is known for %s, which every sum here leaves out. Either a reply was cut short or gave no usage, or a target needs a price in the routes file."
                            .formatted(count(total.uncountedCalls(), "call")));
        }
        if (total.knownCost().signum() > 0) {
            words.add(report.range().advice());
        }
        if (report.offload().all().line().isPresent() && report.brokenRoutes().isEmpty()) {
            words.addAll(report.offload().conclusion());
        }
        if (requireNonNullElse(total.saving(), BigDecimal.ZERO).signum() > 0
                && report.brokenRoutes().isEmpty()) {
            words.add(
                    "The estimate prices the same tokens on each route's dearest model. It says nothing of quality, and the cheap model alone would have cost less still: `turnout eval` shows whether routing earns the difference.");
        }
        return words;
    }

    private String savingInWords() {
        Group total = report.total();
        BigDecimal saving = total.saving();
        BigDecimal shadow = total.shadowSaving();
        List<String> other = new ArrayList<>();
        if (shadow != null) {
            other.add(
                    "In shadow mode, routing would have %s an estimated %s%s on %s, with judges and lost caches counted. That says nothing of quality."
                            .formatted(
                                    shadow.signum() < 0 ? "cost" : "saved",
                                    dollars(shadow.abs()),
                                    shadow.signum() < 0 ? " more" : "",
                                    count(total.count(Count.SHADOW_TURNS), "turn")));
        }
        if (total.count(Count.SUBSCRIPTION_TURNS) > 0) {
            other.add("Routing spared your subscription %s of %s, with %s."
                    .formatted(
                            count(total.count(Count.SPARED_TURNS)),
                            count(total.count(Count.SUBSCRIPTION_TURNS), "turn"),
                            count(total.count(Count.SPARED_TOKENS), "token")));
        }
        if (!report.brokenRoutes().isEmpty()) {
            other.add("No saving is claimed while a route is not working.");
        } else if (total.count(Count.SHADOW_TURNS) + total.count(Count.SUBSCRIPTION_TURNS)
                < Math.max(1, total.count(Count.ANSWERED))) {
            other.add(realSaving(total, saving));
        }
        return String.join(" ", other);
    }

    private static String realSaving(Group total, @Nullable BigDecimal saving) {
        if (saving == null) {
            return "No saving can be estimated, since no answered turn has known prices.";
        }
        if (saving.signum() == 0) {
            return "Nothing was saved against the strong model alone, by our estimate.";
        }
        Double share = total.savingShare();
        return "Routing %s an estimated %s%s %s the strong model alone (%s)%s."
                .formatted(
                        saving.signum() > 0 ? "saved" : "cost",
                        dollars(saving.abs()),
                        share == null ? "" : ", or " + Math.round(Math.abs(share) * 100) + "%,",
                        saving.signum() > 0 ? "against" : "more than",
                        dollars(total.sums().usd(Money.BASELINE)),
                        total.count(Count.COMPARED) < total.count(Count.ANSWERED)
                                ? ", on the " + count(total.count(Count.COMPARED), "turn") + " with known prices"
                                : "");
    }
}
