package dev.turnout.prefill.internal.train;

import static dev.turnout.prefill.internal.train.MarkdownTable.number;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Whether the predicted chances can be taken at their word. */
record Reliability(Dataset data, List<double[]> chances) {
    private static final int BINS = 10;

    private record Point(double chance, double score) {}

    String markdown() {
        MarkdownTable models =
                new MarkdownTable("Model", "Tasks", "Mean score", "Calibration error", "Brier", "Brier of the mean");
        for (int model = 0; model < data.models().size(); model++) {
            List<Point> points = points(model);
            double mean = data.meanScore(model);
            double error = bins(points).values().stream()
                    .mapToDouble(bin -> Math.abs(bin.stream()
                            .mapToDouble(point -> point.chance() - point.score())
                            .sum()))
                    .sum();
            models.add(
                    MarkdownTable.code(data.models().get(model)),
                    String.valueOf(points.size()),
                    number(mean),
                    number(error / points.size()),
                    number(brier(points)),
                    number(brier(points.stream()
                            .map(point -> new Point(mean, point.score()))
                            .toList())));
        }
        MarkdownTable curve = new MarkdownTable("Predicted", "Observed", "Runs");
        for (List<Point> bin : bins(IntStream.range(0, data.models().size())
                        .mapToObj(this::points)
                        .flatMap(List::stream)
                        .toList())
                .values()) {
            curve.add(
                    number(bin.stream().collect(Collectors.averagingDouble(Point::chance))),
                    number(bin.stream().collect(Collectors.averagingDouble(Point::score))),
                    String.valueOf(bin.size()));
        }
        return "Calibration error is the mean gap between predicted and observed, over ten bins. Brier is the mean\n"
                + "squared error: the router knows something of a model where it is below that of guessing the mean.\n\n"
                + models + "\n\n" + curve;
    }

    private List<Point> points(int model) {
        return IntStream.range(0, chances.size())
                .filter(task -> data.scored(task, model))
                .mapToObj(task -> new Point(
                        chances.get(task)[model], data.result(task, model).score()))
                .toList();
    }

    private static Map<Integer, List<Point>> bins(List<Point> points) {
        return points.stream()
                .collect(Collectors.groupingBy(
                        point -> Math.min(BINS - 1, (int) (point.chance() * BINS)), TreeMap::new, Collectors.toList()));
    }

    private static double brier(List<Point> points) {
        return points.stream()
                .collect(Collectors.averagingDouble(point -> Math.pow(point.chance() - point.score(), 2)));
    }
}
