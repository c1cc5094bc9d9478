package dev.turnout.lab.internal.present;

import java.util.List;

/** A group of bars for each category, with one bar from each series. */
public record BarChart(String title, AxisUnit unit, List<String> categories, List<Series> series)
        implements FindingBlock {
    /** One value for each category, none of them negative. */
    public record Series(String name, List<Double> values) {}
}
