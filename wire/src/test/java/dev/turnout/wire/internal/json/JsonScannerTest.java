package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;

public class JsonScannerTest {
    private static final String SAMPLE = """
        {"model" : "a", "n": [0, -1.5e+3, 20E-1, true, false, null, {}, [ ]], "a_key_longer_than_sixteen_bytes": "é — 😀",
         "te\\u0078t": "a line of some length\\n\\t\\"quoted\\" \\\\ \\/ \\b\\f\\r \\u00e9 \\ud83d\\ude00",
         "deep": [[[[[[[{"k": ["below the index", 1]}]]]]]]]}""";
    private static final byte[] LIKELY = "\"\\{}[],:0-.eEu \n\ttn".getBytes(UTF_8);

    /** Whether Jackson reads one whole object here. Like the scanner, it decodes no string for that. */
    public static boolean jacksonAccepts(byte[] json) {
        JsonFactory factory = Json.MAPPER
                .tokenStreamFactory()
                .rebuild()
                .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                .build();
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), json)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (JacksonException refused) {
            return false;
        }
    }

    @Test
    void itAcceptsAndReadsWhatJacksonDoes() {
        Random random = new Random(1);
        int accepted = 0;
        for (int round = 0; round < 30_000; round++) {
            byte[] json = mutated(random);
            String text = new String(json, UTF_8);
            if (text.contains("\uFFFD")) {
                continue;
            }
            Node root = scanned(json);
            assertThat(root != null).as(text).isEqualTo(jacksonAccepts(json));
            if (root != null) {
                accepted++;
                assertReadsAs(root, Json.MAPPER.readTree(json));
            }
        }
        assertThat(accepted).isGreaterThan(3_000);
    }

    @Test
    void bytesThatAreNoCharacterAreRefused() {
        for (String hex : List.of("80", "c3", "c341", "e282", "f09f98", "f8808080", "ff", "00", "1f")) {
            byte[] inner = HexFormat.of().parseHex(hex);
            byte[] json = ByteBuffer.allocate(inner.length + 28)
                    .put("{\"k\":\"0123456789".getBytes(UTF_8))
                    .put(inner)
                    .put("0123456789\"}".getBytes(UTF_8))
                    .array();
            assertThatThrownBy(() -> JsonIndex.of(json)).as(hex).hasMessageContaining("not valid JSON at k (line 1");
        }
    }

    @Test
    void aFaultNamesItsPlaceAndQuotesNothing() {
        assertThatThrownBy(() -> JsonIndex.of("{\"a\": [1,\n {\"b\": secret}]}".getBytes(UTF_8)))
                .hasMessage("The body is not valid JSON at a[1].b (line 2, column 8). Send UTF-8 JSON.");
        assertThatThrownBy(() -> JsonIndex.of(("{\"a\":" + "1".repeat(1001) + "}").getBytes(UTF_8)))
                .hasMessageContaining("over-long number or key at a ");
    }

    @Test
    void quotingGivesWhatJacksonGives() {
        Random random = new Random(2);
        List<String> pieces = List.of("a", "some words ", "é", "😀", "\n", "\\", "\"", "\u0001", "\u007f", "/");
        for (int round = 0; round < 3_000; round++) {
            String text = random.ints(random.nextInt(40), 0, round % 2 == 0 ? pieces.size() : 1)
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            assertThat(Json.MAPPER.readTree(Node.object().put(text, text).toBytes()))
                    .isEqualTo(Json.object().put(text, text));
            assertThat(Node.string(text).text()).isEqualTo(text);
        }
    }

    @Test
    void aRememberedSpellingIsTheOneThatQuotingGives() {
        for (String piece : List.of(
                "plain", "\\n\\\"\\\\", "é😀", "\\/", "\\u00e9", "\\u000a", "\\ud83d", "\\ud83d\\ude00", "\u007f")) {
            for (String json : List.of(piece + "x".repeat(300), "x".repeat(300) + piece)) {
                Spellings spellings = new Spellings();
                String text =
                        spellings.read(Node.embedded("{\"k\":\"" + json + "\"}").get("k"));
                assertThat(spellings.write(text).toBytes())
                        .as(piece)
                        .isEqualTo(Node.string(text).toBytes());
            }
        }
    }

    private static byte[] mutated(Random random) {
        byte[] json = SAMPLE.getBytes(UTF_8);
        for (int edits = random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(json.length);
            switch (random.nextInt(8)) {
                case 0 -> json = Arrays.copyOf(json, at + 1);
                case 1, 2 -> json[at] = (byte) random.nextInt(128);
                case 3, 4 ->
                    json = ByteBuffer.allocate(json.length)
                            .put(json, 0, at)
                            .put(json, at + 1, json.length - at - 1)
                            .put((byte) ' ')
                            .array();
                default -> json[at] = LIKELY[random.nextInt(LIKELY.length)];
            }
        }
        return json;
    }

    private static Node scanned(byte[] json) {
        try {
            return JsonIndex.of(json).root();
        } catch (WireException refused) {
            return null;
        }
    }

    private static void assertReadsAs(Node node, JsonNode tree) {
        assertThat(Json.MAPPER.readTree(node.toBytes())).isEqualTo(tree);
        assertThat(node.text()).isEqualTo(new String(tree.stringValue("").getBytes(UTF_8), UTF_8));
        tree.properties().forEach(field -> assertReadsAs(node.get(field.getKey()), field.getValue()));
        for (int i = 0; tree.isArray() && i < tree.size(); i++) {
            assertReadsAs(node.elements().get(i), tree.get(i));
        }
    }
}
