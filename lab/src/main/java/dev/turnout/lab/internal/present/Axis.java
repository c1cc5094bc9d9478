package dev.turnout.lab.internal.present;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** An axis from {@code first} to {@code last} times a round step. */
record Axis(long first, long last, double step) {
    private static final int STEPS = 5;
    private static final double HOUR = 3_600_000;

    static Axis covering(DoubleStream values, Chart.Axis axis) {
        DoubleSummaryStatistics seen = values.summaryStatistics();
        if (axis.fromZero() || seen.getCount() == 0) {
            seen.accept(0);
        }
        double span = seen.getMax() - seen.getMin();
        double size = Math.max(Math.abs(seen.getMax()), Math.abs(seen.getMin()));
        double step = axis.unit() == AxisUnit.TIME
                ? timeStep(span / STEPS)
                : roundStep((span > size * 1e-6 ? span : size > 0 ? size : 1) / STEPS);
        long first = (long) Math.floor(seen.getMin() / step + 1e-9);
        return new Axis(first, Math.max(first + 1, (long) Math.ceil(seen.getMax() / step - 1e-9)), step);
    }

    private static double roundStep(double least) {
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        return DoubleStream.of(1, 2, 5)
                .map(n -> n * power)
                .filter(n -> n >= least)
                .findFirst()
                .orElse(10 * power);
    }

    private static double timeStep(double least) {
        return DoubleStream.of(1, 2, 5, 10, 30, 60, 180, 360, 720, 1440)
                .map(minutes -> minutes * HOUR / 60)
                .filter(step -> step >= least)
                .findFirst()
                .orElseGet(() -> Math.ceil(least / (24 * HOUR)) * 24 * HOUR);
    }

    List<Double> ticks() {
        return LongStream.rangeClosed(first, last).mapToObj(n -> n * step).toList();
    }

    /** Where a value lies, from 0 at the start of the axis to 1 at its end. */
    double fraction(double value) {
        return (value / step - first) / (last - first);
    }
}
