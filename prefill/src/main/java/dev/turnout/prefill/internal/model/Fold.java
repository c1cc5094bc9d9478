package dev.turnout.prefill.internal.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The places of the examples that one round of cross-validation learns from, and of those that it is tested on. */
public record Fold(List<Integer> learned, List<Integer> heldOut) {
    private static final int COUNT = 5;

    /** Repeats of a prompt stay together, or remembering one would pass for skill. */
    public static List<Fold> split(List<TrainingExample> examples, long seed) {
        List<String> prompts = new ArrayList<>(
                examples.stream().map(TrainingExample::prompt).distinct().toList());
        Collections.shuffle(prompts, new Random(seed));
        Map<String, Integer> folds = new HashMap<>();
        prompts.forEach(prompt -> folds.put(prompt, folds.size() % COUNT));
        return IntStream.range(0, COUNT)
                .mapToObj(fold -> IntStream.range(0, examples.size())
                        .boxed()
                        .collect(Collectors.partitioningBy(
                                i -> folds.getOrDefault(examples.get(i).prompt(), -1) == fold)))
                .map(parts -> new Fold(parts.getOrDefault(false, List.of()), parts.getOrDefault(true, List.of())))
                .toList();
    }

    /** The items to learn from, of a list with one for each example. */
    public <T> List<T> known(List<T> items) {
        return learned.stream().map(items::get).toList();
    }
}
