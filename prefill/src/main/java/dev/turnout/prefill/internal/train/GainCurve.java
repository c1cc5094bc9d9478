package dev.turnout.prefill.internal.train;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Score against the share sent to the strong model, when tasks go there in the order that a router ranks them. */
final class GainCurve {
    private final double[] urgency;
    private final double[] gain;
    private final int[] order;

    /**
     * @param urgency for each task, higher to send it sooner
     * @param gain for each task, the strong model's score less the weak one's
     */
    GainCurve(double[] urgency, double[] gain) {
        this.urgency = urgency;
        this.gain = gain;
        this.order = IntStream.range(0, gain.length)
                .boxed()
                .sorted(Comparator.comparingDouble(task -> -urgency[task]))
                .mapToInt(task -> task)
                .toArray();
    }

    /**
     * The area under the curve, with the weak model at 0 and the strong one at 1, counting each task so many times.
     * Tasks that rank alike go in no particular order. NaN when the strong model gains nothing.
     */
    double apgr(int[] counts) {
        double area = 0;
        double height = 0;
        double width = 0;
        for (int from = 0, to = 0; from < order.length; from = to) {
            double rise = 0;
            double run = 0;
            do {
                rise += counts[order[to]] * gain[order[to]];
                run += counts[order[to]];
                to++;
            } while (to < order.length && urgency[order[to]] == urgency[order[from]]);
            area += run * (height + rise / 2);
            height += rise;
            width += run;
        }
        return height > 1e-9 ? area / width / height : Double.NaN;
    }
}
