package dev.turnout.lab.internal.eval;

import static dev.turnout.lab.internal.present.Figures.count;
import static dev.turnout.lab.internal.present.Figures.points;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.stats.Interval;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The conclusion in words, the verdict first. */
final class EvalSummary {
    private EvalSummary() {}

    static List<String> conclusion(Scoreboard board, Recommendation advice, List<AccuracyGap> gaps, double margin) {
        List<String> words = new ArrayList<>(List.of(verdict(board, advice, margin)));
        if (advice.cheaper() == Arm.STRONG) {
            words.add("On these tasks the strong model cost less than the cheap one.");
        }
        words.add(gaps.stream().map(gap -> comparison(gap, board)).collect(Collectors.joining(" ")));
        if (gaps.getFirst().noise() == null) {
            words.add("The noise between runs is unknown: it takes two runs of the tasks to measure it.");
        }
        return words;
    }

    static String unscored(Scoreboard board) {
        return "Nothing scored these answers, so they show cost, not whether routing pays. The route ran"
                + atCost(board, Arm.ROUTE, Arm.STRONG) + " and" + atCost(board, Arm.ROUTE, Arm.WEAK)
                + ". Score them with --check, or run whole tasks with --command.";
    }

    static Optional<String> budget(Scoreboard.Standing standing) {
        return standing.runCosts().size() < 2 || standing.cost().signum() == 0
                ? Optional.empty()
                : Optional.of("From run to run, %s cost %s a task. Budget at the top of that range."
                        .formatted(standing.arm().phrase, range(standing)));
    }

    static String range(Scoreboard.Standing standing) {
        return standing.runCosts().size() < 2
                ? Figures.NONE
                : Figures.fineDollars(Collections.min(standing.runCosts())) + " to "
                        + Figures.fineDollars(Collections.max(standing.runCosts()));
    }

    static String range(Interval interval) {
        return points(interval.low()) + " to " + points(interval.high());
    }

    static String relation(AccuracyGap gap) {
        return gap.ahead() ? "beats" : gap.behind() ? "loses to" : "is not shown to beat";
    }

    private static String verdict(Scoreboard board, Recommendation advice, double margin) {
        Arm choice = advice.choice();
        String allowed = points(margin) + " points (--margin)";
        if (choice == null) {
            Long needed = advice.tasksNeeded();
            return "Too few tasks to tell: " + count(board.tasks()) + " cannot settle it. "
                    + (needed == null
                            ? "The gaps lie right on the margin of " + allowed + ", so change that or add tasks."
                            : "If these results are typical, about %s would, in favour of %s."
                                    .formatted(count(needed, "task"), advice.likeliest().phrase));
        }
        Arm dearer = advice.cheaper() == Arm.WEAK ? Arm.STRONG : Arm.WEAK;
        if (choice == Arm.ROUTE) {
            return "Route: it beats %s, and gives up no more than %s to %s."
                    .formatted(advice.cheaper().phrase, allowed, dearer.phrase);
        }
        String reason = choice == advice.cheaper()
                ? "paying more gains no more than " + allowed
                : "it beats " + advice.cheaper().phrase
                        + (advice.routeSaves() ? " and the route" : ", and the route saves next to nothing");
        return "Use " + choice.phrase + ": " + reason + ".";
    }

    private static String comparison(AccuracyGap gap, Scoreboard board) {
        String noise = gap.aboveNoise() || gap.size() == 0
                ? ""
                : ", less than the noise of " + points(gap.noise()) + " between runs";
        return "T%s %s %s (%s points%s),%s."
                .formatted(
                        gap.first().phrase.substring(1),
                        relation(gap),
                        gap.second().phrase,
                        Figures.signedPoints(gap.size()),
                        noise,
                        atCost(board, gap.first(), gap.second()));
    }

    private static String atCost(Scoreboard board, Arm arm, Arm other) {
        BigDecimal own = board.of(arm).cost();
        BigDecimal others = board.of(other).cost();
        if (others.signum() == 0) {
            return " at " + Figures.fineDollars(own) + " a task where " + other.phrase + " has no known cost";
        }
        return " at " + Figures.ratio(own.doubleValue() / others.doubleValue()) + " " + other.phrase + "'s cost";
    }
}
