package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.Figures;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the figures mean, the verdict first. A bound never earns a verdict for routing. */
record Conclusion(Verdict verdict, List<String> paragraphs) {
    enum Verdict {
        /** It beats the cheap model and chance, even if every switch goes badly. */
        PAYS,
        /** It does so only under the assumption for switched tasks. */
        MAY_PAY,
        NOT_SHOWN,
        /** One model alone, or chance, does better even if every switch goes well. */
        LOSES,
        /** No real route was scored. */
        NO_RESULT
    }

    static Conclusion of(ReplayResults results) {
        Conclusion first = results.scored()
                ? results.find(Policy.ROUTE)
                        .map(route -> onRoute(route, results))
                        .orElseGet(() -> onBounds(results))
                : onCosts(results);
        List<String> paragraphs = new ArrayList<>(first.paragraphs());
        if (results.notReplayed() != null) {
            paragraphs.addFirst("The route " + results.routeId() + " was not replayed: " + results.notReplayed() + ".");
        }
        if (results.scored()) {
            paragraphs.add(onModels(results));
        }
        return new Conclusion(first.verdict(), paragraphs);
    }

    private static Conclusion onRoute(Policy route, ReplayResults results) {
        Policy strong = results.alone(Side.STRONG);
        Policy.Gap vsWeak = Objects.requireNonNull(route.vsWeak());
        Policy.Gap vsStrong = Objects.requireNonNull(route.vsStrong());
        Policy.Gap vsRandom = Objects.requireNonNull(route.vsRandom());
        String figures = "The route " + relation(vsWeak) + " the cheap model (" + ReplayFormat.gapInWords(vsWeak) + ")"
                + ReplayFormat.atCost(route, results.alone(Side.WEAK)) + ". It " + relation(vsRandom)
                + " a random mix (" + ReplayFormat.gapInWords(vsRandom) + "). It " + relation(vsStrong)
                + " the strong model (" + ReplayFormat.gapInWords(vsStrong) + ")" + ReplayFormat.atCost(route, strong)
                + ".";
        if (route.strongShare() == 0 || route.strongShare() == 1) {
            String model = route.strongShare() == 0 ? "cheap" : "strong";
            return said(
                    Verdict.NOT_SHOWN,
                    "The route adds nothing here: the " + model + " model answered every turn.",
                    figures);
        }
        // A loss that rests on the assumption for switched tasks is no more shown than such a gain.
        Policy.Extreme best = route.hopeful();
        if (Objects.requireNonNull(best.vsWeak()).worse()) {
            return said(Verdict.LOSES, "Do not route: the cheap model alone scores higher.", figures);
        }
        if (noCheaper(route, strong)
                && Objects.requireNonNull(best.score()) <= Objects.requireNonNull(strong.score())) {
            return said(
                    Verdict.LOSES, "Do not route: the strong model alone costs no more and scores no less.", figures);
        }
        if (Objects.requireNonNull(best.vsRandom()).worse()) {
            return said(Verdict.LOSES, "Do not route this way: drawing lots scores higher for the money.", figures);
        }
        if (!vsWeak.better()) {
            return said(Verdict.NOT_SHOWN, "Routing is not shown to beat the cheap model.", figures);
        }
        if (!vsRandom.better()) {
            return said(
                    Verdict.NOT_SHOWN,
                    "The route's choices are not shown to be better than spending as much at random.",
                    figures);
        }
        if (route.costUsdPerTask() == null || strong.costUsdPerTask() == null) {
            return said(Verdict.MAY_PAY, "Routing may pay: it chooses well, but its cost is unknown.", figures);
        }
        Policy.Extreme worst = route.pessimistic();
        return Stream.of(worst.vsWeak(), worst.vsRandom()).allMatch(gap -> gap != null && gap.better())
                ? said(Verdict.PAYS, "Routing pays on these tasks.", figures)
                : said(
                        Verdict.MAY_PAY,
                        "Routing may pay, but not if switches go as the pessimistic bound has it. Settle that with `turnout eval`.",
                        figures);
    }

    private static Conclusion onBounds(ReplayResults results) {
        Policy best = results.find(Policy.PERFECT_JUDGE)
                .or(() -> results.find(Policy.ORACLE))
                .orElseThrow();
        Policy.Gap gap = Objects.requireNonNull(best.vsWeak());
        String who = best.name().equals(Policy.ORACLE) ? "an oracle" : "a perfect judge";
        String figures = " the cheap model (" + ReplayFormat.gapInWords(gap) + ")"
                + ReplayFormat.atCost(best, results.alone(Side.WEAK));
        String reach = gap.better()
                ? "Knowing every outcome, " + who + " would beat" + figures + ". Part of that is luck: with one run"
                        + " for each model, it also picks the run that happened to pass."
                : "Even knowing every outcome, " + who + " is not shown to beat" + figures + ".";
        return said(
                Verdict.NO_RESULT,
                "These are bounds, not results: they do not show that routing pays."
                        + (results.notReplayed() == null
                                ? " For a result, pass --config and --route, without --no-judge."
                                : ""),
                reach);
    }

    private static Conclusion onCosts(ReplayResults results) {
        Policy strong = results.alone(Side.STRONG);
        String costs = results.policies().stream()
                .filter(policy -> !policy.bound())
                .map(policy -> ReplayFormat.name(policy) + " " + ReplayFormat.cost(policy))
                .collect(Collectors.joining(", ", "Cost for each task: ", "."));
        String saving = results.find(Policy.ROUTE)
                .or(() -> results.find(Policy.RECORDED))
                .map(policy -> ReplayFormat.atCost(policy, strong))
                .filter(words -> !words.isEmpty())
                .map(words -> " Against the strong model alone, routing runs" + words.substring(1) + ".")
                .orElse("");
        return said(
                Verdict.NO_RESULT,
                results.live()
                        ? "Live traffic has one run of each task, so it shows decisions and cost, not whether routing pays."
                                + " For that, rerun its openings with `turnout eval --from " + results.recording()
                                + "`."
                        : "These runs have no scores, so they show decisions and cost, not whether routing pays.",
                costs + saving);
    }

    private static String onModels(ReplayResults results) {
        Policy weak = results.alone(Side.WEAK);
        Policy strong = results.alone(Side.STRONG);
        Policy.Gap gap = Objects.requireNonNull(strong.vsWeak());
        String said = "The strong model " + relation(gap) + " the cheap model (" + ReplayFormat.gapInWords(gap) + ")"
                + ReplayFormat.atCost(strong, weak) + ".";
        if (noCheaper(weak, strong) && gap.difference() >= 0) {
            return said + " It is also no dearer, so use it alone.";
        }
        if (gap.worse()) {
            return said + " Use the cheap model alone.";
        }
        Long needed = gap.tasksToShow();
        return needed == null || needed <= results.tasks()
                ? said
                : said + " A gap of that size takes about " + Figures.count(needed, "task") + " to show.";
    }

    private static boolean noCheaper(Policy policy, Policy other) {
        BigDecimal own = policy.costUsdPerTask();
        BigDecimal others = other.costUsdPerTask();
        return own != null && others != null && own.compareTo(others) >= 0;
    }

    private static String relation(Policy.Gap gap) {
        return gap.better() ? "beats" : gap.worse() ? "loses to" : "is not shown to beat";
    }

    private static Conclusion said(Verdict verdict, String... paragraphs) {
        return new Conclusion(verdict, List.of(paragraphs));
    }
}
