package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.core.json.JsonWriteFeature;

class LongStringsTest {
    private static final List<String> PIECES = List.of("a", "é", "—", "😀", "\n", "\\", "\"", "\\u", "\u0001");

    @Test
    void aSliceMayEndAnywhere() {
        for (int seed = 0; seed < 20; seed++) {
            StringBuilder built = new StringBuilder();
            new Random(seed).ints(130_000, 0, PIECES.size()).forEach(i -> built.append(PIECES.get(i)));
            String text = built.toString();
            byte[] plain = JsonStrings.quote(text);
            byte[] ascii =
                    Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsBytes(text);

            assertThat(Json.MAPPER.readTree(plain).stringValue()).isEqualTo(text);
            assertThat(JsonStrings.unquote(plain, 0, plain.length)).isEqualTo(text);
            assertThat(JsonStrings.unquote(ascii, 0, ascii.length)).isEqualTo(text);
            assertThat(JsonStrings.compact(plain.clone())).isEqualTo(new String(plain, UTF_8));
        }
    }

    @Test
    void theEstimateCountsValuesInArgumentsButNotPunctuationInText() {
        String values = "[" + "{},".repeat(1000) + "{}]";
        long asText = estimate("{\"content\": \"\\\"" + values + "\"}");

        assertThat(asText).isLessThan(7L * values.length());
        assertThat(estimate("{\"content\": " + values + "}")).isGreaterThan(20 * asText);
        assertThat(estimate("{\"arguments\": \"" + values + "\"}")).isGreaterThan(20 * asText);
    }

    /** A byte at a time, since a piece may end anywhere. */
    private static long estimate(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        HeapEstimate estimate = new HeapEstimate();
        for (int i = 0; i < bytes.length; i++) {
            estimate.add(bytes, i, i + 1);
        }
        assertThat(new HeapEstimate().add(bytes, 0, bytes.length).bytes()).isEqualTo(estimate.bytes());
        return estimate.bytes();
    }
}
