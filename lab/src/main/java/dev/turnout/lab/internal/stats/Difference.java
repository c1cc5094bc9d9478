package dev.turnout.lab.internal.stats;

import org.hipparchus.distribution.continuous.NormalDistribution;

/**
 * The mean of one policy less that of another, over the same tasks.
 *
 * @param pValue the chance of so large a difference, either way, between two equal policies
 * @param spread the standard deviation of the tasks' differences
 */
public record Difference(Interval interval, double pValue, double spread) {
    private static final double POWER = 0.8;

    /** Whether the two differ. Equal policies are said to at most {@link Bootstrap#ERROR_RATE} of the time. */
    public boolean shown() {
        return pValue <= Bootstrap.ERROR_RATE && !interval.contains(0);
    }

    public boolean better() {
        return shown() && interval.estimate() > 0;
    }

    public boolean worse() {
        return shown() && interval.estimate() < 0;
    }

    /** About how many tasks like these would show a true difference of this size, four times in five. */
    public long tasksToShow(double difference) {
        if (difference == 0) {
            throw new IllegalArgumentException("no number of tasks shows a difference of 0");
        }
        NormalDistribution normal = new NormalDistribution();
        double z = normal.inverseCumulativeProbability(1 - Bootstrap.ERROR_RATE / 2)
                + normal.inverseCumulativeProbability(POWER);
        return Math.max(Bootstrap.FEWEST_TASKS, (long) Math.ceil(Math.pow(z * spread / difference, 2)));
    }
}
