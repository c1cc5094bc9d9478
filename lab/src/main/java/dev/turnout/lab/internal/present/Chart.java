package dev.turnout.lab.internal.present;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Points and lines on two axes. */
public record Chart(String title, Axis x, Axis y, List<Series> series) implements FindingBlock {
    /** An axis covers its values, and zero too if {@code fromZero}. */
    public record Axis(String label, AxisUnit unit, boolean fromZero) {}

    /** The points of a {@code joined} series are connected in their order. */
    public record Series(String name, boolean joined, List<Point> points) {}

    /** A range is drawn as whiskers. The label, which may be empty, shows when the point is pointed at. */
    public record Point(
            double x,
            double y,
            @Nullable Range xRange,
            @Nullable Range yRange,
            String label) {
        public static Point at(double x, double y) {
            return new Point(x, y, null, null, "");
        }
    }

    public record Range(double low, double high) {}
}
