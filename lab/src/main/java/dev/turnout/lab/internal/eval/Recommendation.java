package dev.turnout.lab.internal.eval;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to use. Each choice has its conditions, and the first whose conditions are all shown is the advice.
 *
 * <ul>
 *   <li>The cheaper model: nothing else leads it by more than the margin.
 *   <li>The route: it beats the cheaper model, and the dearer one leads it by no more than the margin.
 *   <li>The dearer model: it beats both.
 * </ul>
 *
 * <p>A route that saves nothing against the dearer model is out, unless it beats that too.
 *
 * @param choice null where there are too few tasks to tell
 * @param likeliest the choice, or else the one that the fewest further tasks would show
 * @param tasksNeeded about how many would, in all; null once there is a choice, or if no number would
 */
record Recommendation(
        @Nullable Arm choice, Arm likeliest, @Nullable Long tasksNeeded, Arm cheaper, boolean routeSaves) {
    /** A route has to cost less than this share of the dearer model's cost to be worth having. */
    private static final BigDecimal SAVING = new BigDecimal("0.95");

    static Recommendation of(Scoreboard board, double margin) {
        Scoreboard.Standing strong = board.of(Arm.STRONG);
        // A model with a higher price can still cost less, by needing fewer turns.
        boolean reversed = strong.unpriced() == 0
                && strong.cost().compareTo(board.of(Arm.WEAK).cost()) < 0;
        Arm cheap = reversed ? Arm.STRONG : Arm.WEAK;
        Arm dear = reversed ? Arm.WEAK : Arm.STRONG;
        BigDecimal ceiling = board.of(dear).cost().multiply(SAVING);
        boolean saves = ceiling.signum() == 0 || board.of(Arm.ROUTE).cost().compareTo(ceiling) < 0;
        AccuracyGap dearOverCheap = board.gap(dear, cheap);
        AccuracyGap routeOverCheap = board.gap(Arm.ROUTE, cheap);
        AccuracyGap dearOverRoute = board.gap(dear, Arm.ROUTE);
        boolean routeIn = saves || dearOverRoute.behind();

        Map<Arm, Double> needed = new LinkedHashMap<>();
        needed.put(
                cheap,
                Math.max(dearOverCheap.tasksToBeWithin(margin), routeIn ? routeOverCheap.tasksToBeWithin(margin) : 0));
        needed.put(
                Arm.ROUTE,
                routeIn
                        ? Math.max(routeOverCheap.tasksToBeAhead(), dearOverRoute.tasksToBeWithin(margin))
                        : AccuracyGap.NEVER);
        needed.put(dear, Math.max(dearOverCheap.tasksToBeAhead(), routeIn ? dearOverRoute.tasksToBeAhead() : 0));
        Map.Entry<Arm, Double> best = Collections.min(needed.entrySet(), Map.Entry.comparingByValue());
        double tasks = best.getValue();
        return new Recommendation(
                tasks == 0 ? best.getKey() : null,
                best.getKey(),
                tasks == 0 || tasks == AccuracyGap.NEVER ? null : about(tasks),
                cheap,
                saves);
    }

    private static long about(double tasks) {
        return BigDecimal.valueOf(tasks)
                .setScale(0, RoundingMode.UP)
                .round(new MathContext(2, RoundingMode.UP))
                .longValue();
    }
}
