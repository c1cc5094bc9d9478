package dev.turnout.prefill.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.turnout.prefill.internal.encoder.Activations;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LearningTest {
    private final Random random = new Random(7);

    private static Activations point(float... values) {
        return new Activations(List.of(values));
    }

    private float draw(double chance) {
        return random.nextDouble() < chance ? 1 : 0;
    }

    @Test
    void itLearnsCalibratedChancesThatNoLineSeparatesDespiteMissingScores() {
        List<TrainingExample> examples = IntStream.range(0, 1500)
                .mapToObj(i -> {
                    float x = random.nextBoolean() ? 1 : -1;
                    float y = random.nextBoolean() ? 1 : -1;
                    float[] scores = {draw(x == y ? 0.9 : 0.2), i % 3 == 0 ? Float.NaN : draw(0.7)};
                    return new TrainingExample("p" + i, point(100 + x, y / 100, 5), scores);
                })
                .toList();

        Predictor predictor = Predictor.fit(examples, 0);

        assertThat(predictor.chances("", point(101, 0.01f, 5))).containsExactly(new double[] {0.9, 0.7}, within(0.08));
        assertThat(predictor.chances("", point(99, 0.01f, 5))).containsExactly(new double[] {0.2, 0.7}, within(0.08));
        assertThat(predictor.lexical()).isFalse();
    }

    @Test
    void wordsJoinWhenTheyTellWhatTheActivationsDoNot() {
        List<TrainingExample> examples = IntStream.range(0, 200)
                .mapToObj(i -> new TrainingExample(
                        (i % 2 == 0 ? "greet n" : "prove n") + i,
                        point(random.nextFloat(), random.nextFloat()),
                        new float[] {draw(i % 2 == 0 ? 0.95 : 0.05), 1}))
                .toList();

        Predictor predictor =
                Predictor.read(Tensors.read(Predictor.fit(examples, 0).tensors().toBytes()), 1, 2);

        assertThat(predictor.lexical()).isTrue();
        assertThat(predictor.chances("GREET them", point(0.5f, 0.5f))[0]).isGreaterThan(0.8);
        assertThat(predictor.chances("Prove it", point(0.5f, 0.5f))[0]).isLessThan(0.2);
    }

    @Test
    void activationsThatNeverVaryGiveEachModelsMean() {
        List<TrainingExample> examples = IntStream.range(0, 40)
                .mapToObj(i -> new TrainingExample("p" + i, point(1, 1, 1), new float[] {0.25f, 1}))
                .toList();

        assertThat(Predictor.fit(examples, 0).chances("new", point(9, 9, 9)))
                .containsExactly(new double[] {0.25, 1}, within(0.05));
    }

    @Test
    void foldsHoldEachExampleOutOnceAndKeepRepeatsTogether() {
        List<TrainingExample> examples = IntStream.range(0, 90)
                .mapToObj(i -> new TrainingExample("p" + i % 30, point(0), new float[1]))
                .toList();

        List<Fold> folds = Fold.split(examples, 3);

        assertThat(folds.stream().flatMap(fold -> fold.heldOut().stream()))
                .hasSize(90)
                .doesNotHaveDuplicates();
        for (Fold fold : folds) {
            assertThat(fold.known(examples))
                    .hasSize(72)
                    .extracting(TrainingExample::prompt)
                    .doesNotContainAnyElementsOf(fold.heldOut().stream()
                            .map(i -> examples.get(i).prompt())
                            .toList());
        }
    }

    @Test
    void logisticRegressionFindsTheExactOdds() {
        List<Logistic.Row> rows =
                Stream.of(1f, -1f, 1f).map(value -> Logistic.Row.dense(value)).toList();

        assertThat(Logistic.fit(rows, new float[] {0.8f, 0.2f, Float.NaN}, 1, 0))
                .containsExactly(new float[] {(float) Math.log(4), 0}, within(1e-3f));
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "0.04, 1", "0.05, 2", "0.29, 2", "0.3, 0", "1, 0"})
    void theCheapestWithinTheToleranceIsPickedAndItsEdgeCounts(double tolerance, int pick) {
        assertThat(RoutingRule.cheapestWithin(
                        tolerance, new double[] {0.5, 0.8, 0.75, 0.76}, new double[] {1, 9, 5, 9}))
                .isEqualTo(pick);
    }
}
