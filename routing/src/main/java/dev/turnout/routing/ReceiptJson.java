package dev.turnout.routing;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.turnout.wire.Usage;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The receipt's stored and transmitted form. */
final class ReceiptJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .addMixIn(Usage.class, UsageNames.class)
            .addModule(new SimpleModule().addSerializer(Instant.class, new Milliseconds()))
            .build();

    /** Always three decimals, so that times sort as text. */
    private static final class Milliseconds extends ValueSerializer<Instant> {
        private static final DateTimeFormatter FORM =
                new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

        @Override
        public void serialize(Instant time, JsonGenerator out, SerializationContext context) {
            out.writeString(FORM.format(time));
        }
    }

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
