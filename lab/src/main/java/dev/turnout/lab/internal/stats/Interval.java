package dev.turnout.lab.internal.stats;

/** A figure and its 95% confidence interval. */
public record Interval(double estimate, double low, double high) {
    public boolean contains(double value) {
        return low <= value && value <= high;
    }
}
