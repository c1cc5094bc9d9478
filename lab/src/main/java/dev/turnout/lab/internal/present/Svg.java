package dev.turnout.lab.internal.present;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Draws the plots. All colour and type comes from the style sheet, so a strict content security policy allows them. */
final class Svg {
    private static final int COLOURS = 8;
    private static final double WIDTH = 720;
    private static final double HEIGHT = 340;
    private static final double LEFT = 76;
    private static final double RIGHT = WIDTH - 40;
    private static final double TOP = 12;
    private static final double BOTTOM = HEIGHT - 48;
    private static final double BAR = 16;
    private static final double BAR_START = 200;
    private static final int CATEGORY_LENGTH = 28;

    private Svg() {}

    static void draw(BarChart bars, Markup out) {
        double group = bars.series().size() * BAR + 12;
        double most = bars.series().stream()
                .flatMap(series -> series.values().stream())
                .reduce(0.0, Math::max);
        begin(
                bars.title(),
                bars.series().stream().map(BarChart.Series::name).toList(),
                group * bars.categories().size(),
                out);
        for (int row = 0; row < bars.categories().size(); row++) {
            String category = bars.categories().get(row);
            out.open("g").element("title", category);
            out.element("text", shortened(category), "class", "end", "x", BAR_START - 8, "y", (row + 0.5) * group - 2);
            for (int i = 0; i < bars.series().size(); i++) {
                double value = bars.series().get(i).values().get(row);
                double length = most == 0 ? 0 : value / most * (WIDTH - BAR_START - 70);
                double y = row * group + i * BAR;
                out.element("rect", "", "class", colour(i), "x", BAR_START, "y", y, "width", length, "height", BAR - 2);
                out.element("text", bars.unit().show(value), "x", BAR_START + length + 6, "y", y + BAR - 5);
            }
            out.close();
        }
        out.close().close();
    }

    static void draw(Chart chart, Markup out) {
        List<Chart.Point> all = chart.series().stream()
                .flatMap(series -> series.points().stream())
                .toList();
        Frame frame = new Frame(
                Axis.covering(all.stream().flatMapToDouble(p -> extent(p.x(), p.xRange())), chart.x()),
                Axis.covering(all.stream().flatMapToDouble(p -> extent(p.y(), p.yRange())), chart.y()));
        begin(chart.title(), chart.series().stream().map(Chart.Series::name).toList(), HEIGHT, out);
        axes(chart, frame, out);
        for (int i = 0; i < chart.series().size(); i++) {
            Chart.Series series = chart.series().get(i);
            out.open("g", "class", colour(i));
            if (series.joined()) {
                out.element(
                        "polyline",
                        "",
                        "points",
                        series.points().stream().map(frame::place).collect(joining(" ")));
            }
            series.points().forEach(point -> point(chart, series, point, frame, out));
            out.close();
        }
        out.close().close();
    }

    private static void axes(Chart chart, Frame frame, Markup out) {
        out.open("g", "class", "axes");
        for (double tick : frame.across().ticks()) {
            line(frame.x(tick), TOP, frame.x(tick), BOTTOM, out);
            out.element("text", chart.x().unit().show(tick), "class", "middle", "x", frame.x(tick), "y", BOTTOM + 18);
        }
        for (double tick : frame.up().ticks()) {
            line(LEFT, frame.y(tick), RIGHT, frame.y(tick), out);
            out.element("text", chart.y().unit().show(tick), "class", "end", "x", LEFT - 6, "y", frame.y(tick) + 4);
        }
        out.element("text", chart.x().label(), "class", "middle", "x", (LEFT + RIGHT) / 2, "y", HEIGHT - 6);
        out.element(
                "text", chart.y().label(), "class", "middle", "transform", "rotate(-90)", "x", -BOTTOM / 2, "y", 12);
        out.close();
    }

    private static void point(Chart chart, Chart.Series series, Chart.Point point, Frame frame, Markup out) {
        double x = frame.x(point.x());
        double y = frame.y(point.y());
        if (point.xRange() != null) {
            line(frame.x(point.xRange().low()), y, frame.x(point.xRange().high()), y, out);
        }
        if (point.yRange() != null) {
            line(x, frame.y(point.yRange().low()), x, frame.y(point.yRange().high()), out);
        }
        String name = (series.name() + " " + point.label()).strip();
        out.open("circle", "cx", x, "cy", y, "r", series.joined() ? 2.5 : 5.0)
                .element(
                        "title",
                        name + ": " + chart.x().unit().show(point.x()) + ", "
                                + chart.y().unit().show(point.y()))
                .close();
    }

    private static void begin(String title, List<String> names, double height, Markup out) {
        out.open("figure").element("figcaption", title).open("ul", "class", "legend");
        for (int i = 0; i < names.size(); i++) {
            out.element("li", names.get(i), "class", colour(i));
        }
        out.close().open("svg", "viewBox", "0 0 " + WIDTH + " " + height, "role", "img", "aria-label", title);
    }

    private static void line(double x1, double y1, double x2, double y2, Markup out) {
        out.element("line", "", "x1", x1, "y1", y1, "x2", x2, "y2", y2);
    }

    private static DoubleStream extent(double value, Chart.@Nullable Range range) {
        return range == null ? DoubleStream.of(value) : DoubleStream.of(value, range.low(), range.high());
    }

    private static String colour(int series) {
        return "series" + series % COLOURS;
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= CATEGORY_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, CATEGORY_LENGTH - 1)) + "…";
    }

    private record Frame(Axis across, Axis up) {
        double x(double value) {
            return LEFT + across.fraction(value) * (RIGHT - LEFT);
        }

        double y(double value) {
            return BOTTOM - up.fraction(value) * (BOTTOM - TOP);
        }

        String place(Chart.Point point) {
            return Figures.decimal(x(point.x()), 1) + "," + Figures.decimal(y(point.y()), 1);
        }
    }
}
