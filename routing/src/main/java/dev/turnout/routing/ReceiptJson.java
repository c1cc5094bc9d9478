package dev.turnout.routing;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.turnout.wire.Usage;
import java.time.Instant;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The receipt's stored and transmitted form. */
final class ReceiptJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .addMixIn(Usage.class, UsageNames.class)
            .withConfigOverride(
                    Instant.class,
                    instants -> instants.setFormat(JsonFormat.Value.forPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX")
                            .withTimeZone(java.util.TimeZone.getTimeZone("UTC"))))
            .build();

    private interface UsageNames {
        @JsonProperty("cache_write_1h")
        @SuppressWarnings("UnusedMethod") // Jackson reads the annotation.
        long cacheWrite1h();
    }

    private ReceiptJson() {}

    static String write(Receipt receipt) {
        return MAPPER.writeValueAsString(receipt);
    }

    static Receipt read(String json) {
        return MAPPER.readValue(json, Receipt.class);
    }
}
