package dev.turnout.prefill.internal.train;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.prefill.internal.encoder.Activations;
import dev.turnout.prefill.internal.encoder.EncodingSpec;
import dev.turnout.prefill.internal.encoder.ProgressListener;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The weak model fails the odd tasks, and the strong one passes all. */
class TrainerTest {
    private static final int TASKS = 120;
    private static final EncodingSpec ENCODER = new EncodingSpec.Onnx(
            "m", null, "model.onnx", "0", List.of(2, 4), EncodingSpec.Pooling.MEAN, "{prompt}", 128);

    private static String bland(int task) {
        return "task n" + (1000 + task);
    }

    private static Dataset data(IntFunction<String> prompt, IntPredicate weakPasses) {
        return new Dataset(
                List.of("weak", "strong"),
                IntStream.range(0, TASKS)
                        .mapToObj(task -> new Dataset.Task(
                                prompt.apply(task),
                                Map.of(
                                        "weak",
                                                new Dataset.Result(
                                                        weakPasses.test(task) ? 1 : 0, new BigDecimal("0.01")),
                                        "strong", new Dataset.Result(1, new BigDecimal("0.09")))))
                        .toList(),
                0);
    }

    /** Noise, to which the second layer adds so much of the answer. */
    private static Trainer.Trained train(Dataset data, float signal, long seed) {
        Random random = new Random(5);
        List<Activations> activations = new ArrayList<>();
        for (int task = 0; task < TASKS; task++) {
            float[][] layers = new float[2][12];
            for (int i = 0; i < 12; i++) {
                layers[0][i] = random.nextFloat();
                layers[1][i] = random.nextFloat() + signal * (task % 2);
            }
            activations.add(new Activations(List.of(layers)));
        }
        return new Trainer(seed, true, ProgressListener.SILENT).train(data, ENCODER, activations);
    }

    private static List<String> row(Trainer.Trained trained, String name) {
        return trained.card()
                .lines()
                .filter(line -> line.startsWith("| " + name + " "))
                .map(line -> List.of(line.substring(2).split(" *\\| *", -1)))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void itFindsTheLayerThatKnowsAndTheCardShowsWhatThatSaves() {
        Trainer.Trained trained = train(data(TrainerTest::bland, task -> task % 2 == 0), 3, 0);

        assertThat(trained.checkpoint().encoder().layers()).containsExactly(4);
        assertThat(row(trained, "this router").get(1)).isEqualTo("0.750");
        assertThat(row(trained, "random").get(1)).isEqualTo("0.500");
        assertThat(row(trained, "prompt length").get(1)).isEqualTo("0.500");
        assertThat(row(trained, "tolerance 0.2")).startsWith("tolerance 0.2", "1.000", "0.750", "50%", "$0.05");
        assertThat(row(trained, "always `weak`")).startsWith("always `weak`", "0.500", "0.500", "0%", "$0.01");
        assertThat(trained.checkpoint().warnings())
                .singleElement()
                .asString()
                .startsWith("Too few data: a model has only 120");
    }

    @Test
    void noiseIsNotPassedOffAsSkill() {
        Trainer.Trained trained = train(data(TrainerTest::bland, task -> task % 2 == 0), 0, 0);

        assertThat(trained.checkpoint().warnings()).anyMatch(warning -> warning.matches(".*no better than .*random.*"));
        assertThat(trained.card()).contains(trained.checkpoint().warnings());
    }

    @Test
    void aSimplerRuleThatDoesAsWellIsNamed() {
        Trainer.Trained trained =
                train(data(task -> bland(task) + " hard".repeat(task % 2), task -> task % 2 == 0), 3, 0);

        assertThat(trained.checkpoint().warnings()).contains("This router is no better than prompt length or TF-IDF.");
    }

    @Test
    void modelsThatDoEquallyWellLeaveNothingToRoute() {
        Trainer.Trained trained = train(data(TrainerTest::bland, task -> true), 3, 0);

        assertThat(trained.card())
                .contains("No model is ahead", "Routing does not pay", "APGR is undefined")
                .doesNotContain("NaN");
    }

    @Test
    void theSeedAloneDecidesTheResult() {
        Dataset data = data(TrainerTest::bland, task -> task % 2 == 0);
        Trainer.Trained first = train(data, 0.3f, 1);
        Trainer.Trained again = train(data, 0.3f, 1);

        assertThat(again.card()).isEqualTo(first.card());
        assertThat(again.checkpoint().fingerprint())
                .isEqualTo(first.checkpoint().fingerprint())
                .isNotEqualTo(train(data, 0.3f, 2).checkpoint().fingerprint());
    }

    @Test
    void apgrIsTheAreaUnderTheCurve() {
        double[] gain = {1, 0, 0, 1};
        int[] once = {1, 1, 1, 1};

        assertThat(new GainCurve(new double[] {4, 2, 1, 3}, gain).apgr(once)).isEqualTo(0.75);
        assertThat(new GainCurve(new double[] {1, 3, 4, 2}, gain).apgr(once)).isEqualTo(0.25);
        assertThat(new GainCurve(new double[] {9, 1, 1, 1}, gain).apgr(once)).isEqualTo(0.625);
        assertThat(new GainCurve(new double[] {4, 2, 1, 3}, gain).apgr(new int[] {1, 3, 0, 0}))
                .isEqualTo(0.875);
    }
}
