package dev.turnout.lab.internal.replay;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Whole tasks given to two models by lot.
 *
 * @param share the dear one's
 * @param rate the score that a further dollar would buy
 */
record RandomMix(LadderRuns.Expected cheap, LadderRuns.Expected dear, double share, double rate) {
    /** The mix that scores best for at most this cost. No mix of three does better than the best pair. */
    static RandomMix best(List<LadderRuns.Expected> models, BigDecimal cost) {
        LadderRuns.Expected cheapest = models.stream()
                .min(Comparator.comparing(LadderRuns.Expected::cost))
                .orElseThrow();
        RandomMix best = new RandomMix(cheapest, cheapest, 0, 0);
        for (LadderRuns.Expected cheap : models) {
            for (LadderRuns.Expected dear : models) {
                double extra = dear.cost().subtract(cheap.cost()).doubleValue();
                double spare = cost.subtract(cheap.cost()).doubleValue();
                RandomMix mix = extra > 0 && spare < extra
                        ? new RandomMix(cheap, dear, spare / extra, (dear.score() - cheap.score()) / extra)
                        : new RandomMix(cheap, cheap, 0, 0);
                if (spare >= 0 && mix.score() > best.score()) {
                    best = mix;
                }
            }
        }
        return best;
    }

    LadderRuns.Expected expected() {
        BigDecimal chance = BigDecimal.valueOf(share);
        List<Integer> tasks = IntStream.range(0, cheap.scores().size()).boxed().toList();
        return new LadderRuns.Expected(
                tasks.stream()
                        .map(task -> (1 - share) * cheap.scores().get(task)
                                + share * dear.scores().get(task))
                        .toList(),
                tasks.stream()
                        .map(task -> cheap.costs()
                                .get(task)
                                .times(BigDecimal.ONE.subtract(chance))
                                .plus(dear.costs().get(task).times(chance)))
                        .toList());
    }

    /** Its scores, each with the worth of what a policy spent more on that task, which puts the costs' noise into a gap. */
    double[] scoresAtTheCostsOf(LadderRuns.Expected policy) {
        LadderRuns.Expected own = expected();
        return IntStream.range(0, own.scores().size())
                .mapToDouble(task -> own.scores().get(task)
                        + rate
                                * (policy.costs().get(task).approximately()
                                        - own.costs().get(task).approximately()))
                .toArray();
    }

    private double score() {
        return (1 - share) * cheap.score() + share * dear.score();
    }
}
