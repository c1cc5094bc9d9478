package dev.turnout.bench.gateway;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measurements of one thing. */
final class Sample {
    private final List<Double> values = new ArrayList<>();

    void add(double value) {
        values.add(value);
    }

    void addAll(List<Double> more) {
        values.addAll(more);
    }

    int size() {
        return values.size();
    }

    double median() {
        return quantile(0.5);
    }

    double quantile(double share) {
        Collections.sort(values);
        return values.isEmpty() ? Double.NaN : values.get((int) Math.round(share * (values.size() - 1)));
    }

    /** The median, then the least and the greatest. */
    String spread() {
        return "%s (%s–%s)".formatted(figure(median()), figure(quantile(0)), figure(quantile(1)));
    }

    /** A number with about three significant digits. */
    static String figure(double value) {
        double size = Math.abs(value);
        return String.format(Locale.ROOT, size >= 20 ? "%,.0f" : size >= 2 ? "%.1f" : "%.2f", value);
    }

    /** A figure, marked if it is above its target. */
    static String against(double value, double target) {
        return value > target ? "**" + figure(value) + ", miss**" : figure(value);
    }

    /** Prints a row of a Markdown table. */
    static void row(Object... cells) {
        System.out.println(Stream.of(cells).map(String::valueOf).collect(Collectors.joining(" | ", "| ", " |")));
    }

    static void head(String... titles) {
        System.out.println();
        row((Object[]) titles);
        System.out.println("|" + "---|".repeat(titles.length));
    }
}
