package dev.turnout.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The one JSON configuration: bounded nesting, and decimals that survive a round trip. */
public final class Json {
    /** The largest request body, buffered reply or single stream event. */
    public static final int MAX_BYTES = 32 * 1024 * 1024;

    public static final int MAX_NESTING = 200;

    public static final JsonMapper MAPPER = mapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_NESTING)
                    .maxStringLength(MAX_BYTES)
                    .build())
            .build());

    private Json() {}

    /** A mapper like {@link #MAPPER}, over a variant of its factory. */
    public static JsonMapper mapper(JsonFactory factory) {
        return JsonMapper.builder(factory)
                .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .build();
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** The object that a text holds, or null if it holds anything else. */
    public static @Nullable ObjectNode parseObject(String json) {
        return parse(json.getBytes(UTF_8)) instanceof ObjectNode object ? object : null;
    }

    /** The value that some bytes hold, or null if they are not JSON. */
    public static @Nullable JsonNode parse(byte[] json) {
        try {
            return MAPPER.readTree(json);
        } catch (JacksonException | NumberFormatException notJson) {
            return null;
        }
    }
}
