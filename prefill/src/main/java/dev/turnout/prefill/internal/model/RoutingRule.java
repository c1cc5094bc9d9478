package dev.turnout.prefill.internal.model;

/** The routing rule, for the route and for the model card alike. */
public final class RoutingRule {
    /** So that 0.5 is within 0.3 of 0.8. */
    private static final double ROUNDING = 1e-9;

    private RoutingRule() {}

    /** The likeliest model; of equals, the first. */
    public static int likeliest(double[] chances) {
        int best = 0;
        for (int i = 1; i < chances.length; i++) {
            best = chances[i] > chances[best] ? i : best;
        }
        return best;
    }

    /** The cheapest model within the tolerance of the likeliest; of equally cheap ones, the likelier. */
    public static int cheapestWithin(double tolerance, double[] chances, double[] costs) {
        int pick = likeliest(chances);
        double floor = chances[pick] - tolerance - ROUNDING;
        for (int i = 0; i < chances.length && tolerance > 0; i++) {
            if (chances[i] >= floor
                    && (costs[i] < costs[pick] || (costs[i] == costs[pick] && chances[i] > chances[pick]))) {
                pick = i;
            }
        }
        return pick;
    }
}
