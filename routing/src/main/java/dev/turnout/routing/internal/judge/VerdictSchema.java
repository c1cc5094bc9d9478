package dev.turnout.routing.internal.judge;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.turnout.wire.internal.Json;
import tools.jackson.databind.JsonNode;

/** Holds a verdict to its JSON Schema, which not every provider does. */
final class VerdictSchema {
    private final Schema schema;

    private VerdictSchema(Schema schema) {
        this.schema = schema;
    }

    /** @throws com.networknt.schema.SchemaException if it is not valid, or refers to anything outside itself */
    static VerdictSchema of(String json) {
        Schema schema = SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12,
                        registry -> registry.schemaLoader(loader -> loader.allow(address -> false)))
                .getSchema(Json.MAPPER.readTree(json));
        schema.initializeValidators();
        return new VerdictSchema(schema);
    }

    JsonNode check(JsonNode verdict) throws NoVerdict {
        if (verdict.isMissingNode() || !schema.validate(verdict).isEmpty()) {
            throw NoVerdict.unusable("does not match its schema");
        }
        return verdict;
    }
}
