package dev.turnout.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class HeapEstimateTest {
    @Test
    void theQuickBoundIsNeverBelowTheEstimate() {
        List<String> pieces = List.of(",", "{", "[", "\"", "\\", "\n", "-", "z", "é", "\"arguments\":");
        Random random = new Random(1);
        for (int trial = 0; trial < 5000; trial++) {
            String text = random.ints(random.nextInt(40), 0, 1 + trial % pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            byte[] json = text.getBytes(UTF_8);

            assertThat(HeapEstimate.upperBound(json))
                    .as(text)
                    .isGreaterThanOrEqualTo(
                            new HeapEstimate().add(json, 0, json.length).bytes());
        }
    }

    @Test
    void theQuickBoundOfPlainTextIsTheEstimate() {
        byte[] json = "\"plain old text\"".getBytes(UTF_8);

        assertThat(HeapEstimate.upperBound(json)).isEqualTo(16L * HeapEstimate.PER_BYTE);
    }
}
