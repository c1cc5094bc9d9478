package dev.turnout.prefill.internal.route;

import dev.turnout.prefill.internal.model.Checkpoint;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A route's targets, each tied to one of the checkpoint's models.
 *
 * @param outputs for each target, its model's place in the checkpoint
 */
record TargetModels(List<Target> targets, List<Integer> outputs, List<Checkpoint.Model> models) {
    /** Prices are compared on a call of this shape. */
    private static final Usage TYPICAL = Usage.of(3000, 1000);

    private static final String MAPPING = "checkpoint_models";

    /** Ties by name and not by order, in which a slip would send every hard prompt to the weak model. */
    static TargetModels read(Settings route, Checkpoint checkpoint) {
        List<Target> targets =
                route.get("targets").list().stream().map(Settings.Value::target).toList();
        if (targets.isEmpty() || Set.copyOf(targets).size() < targets.size()) {
            throw route.error("targets", "needs at least one target, each listed once");
        }
        List<String> names = checkpoint.names();
        Settings.Value mapping = route.get(MAPPING);
        List<Integer> outputs = mapping.present()
                ? mapping.list().stream()
                        .map(name -> names.indexOf(name.text()))
                        .toList()
                : targets.stream()
                        .map(target -> names.indexOf(names.contains(target.name()) ? target.name() : target.model()))
                        .toList();
        int expected = mapping.present() ? targets.size() : names.size();
        if (outputs.contains(-1)
                || outputs.size() != expected
                || Set.copyOf(outputs).size() != expected) {
            String ours = targets.stream()
                    .map(target -> target.name() + " (" + target.model() + ")")
                    .collect(Collectors.joining(", "));
            throw route.error(
                    mapping.present() ? MAPPING : "targets",
                    "the checkpoint predicts " + String.join(", ", names) + ", and the route has " + ours
                            + "; list in " + MAPPING + " a different one of the checkpoint's models for each target,"
                            + " in the order of targets, or train again with `turnout train`");
        }
        return new TargetModels(targets, outputs, checkpoint.models());
    }

    /** The checkpoint's chances, in the order of the targets. */
    double[] arrange(double[] chances) {
        return outputs.stream().mapToDouble(output -> chances[output]).toArray();
    }

    boolean comparable() {
        return costs().isPresent();
    }

    /** What ranks the targets by cost: today's prices, or else what their tasks cost in the recording. */
    Optional<double[]> costs() {
        return all(targets, TargetModels::price)
                .or(() -> all(
                        outputs,
                        output -> Optional.ofNullable(models.get(output).meanCostUsd())));
    }

    String unpriced() {
        return targets.stream()
                .filter(target -> price(target).isEmpty())
                .map(Target::name)
                .collect(Collectors.joining(", "));
    }

    /** This target, then its stand-ins. */
    List<Target> from(Target first) {
        return Stream.concat(Stream.of(first), targets.stream()).distinct().toList();
    }

    private static Optional<BigDecimal> price(Target target) {
        return target.flatRate() ? Optional.of(BigDecimal.ZERO) : target.price().map(price -> price.cost(TYPICAL));
    }

    private static <T> Optional<double[]> all(List<T> items, Function<T, Optional<BigDecimal>> cost) {
        double[] known = items.stream()
                .map(cost)
                .flatMap(Optional::stream)
                .mapToDouble(BigDecimal::doubleValue)
                .toArray();
        return known.length == items.size() ? Optional.of(known) : Optional.empty();
    }
}
