package dev.turnout.routing.internal.judge;

import com.networknt.schema.Schema;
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
        return new VerdictSchema(SchemaCompiler.schema(Json.MAPPER.readTree(json)));
    }

    JsonNode check(JsonNode verdict) throws JudgeException {
        if (verdict.isMissingNode() || !schema.validate(verdict).isEmpty()) {
            throw JudgeException.unusable("does not match its schema");
        }
        return verdict;
    }
}
