package dev.turnout.routing.internal.judge;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import tools.jackson.databind.JsonNode;

/** Compiles a JSON Schema from outside, which must not make this process read a file or an address. */
public final class SchemaCompiler {
    private SchemaCompiler() {}

    /** Throws a {@link com.networknt.schema.SchemaException} if it is not valid, or refers to anything outside itself */
    public static Schema schema(JsonNode source) {
        Schema schema = SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12,
                        registry -> registry.schemaLoader(loader -> loader.allow(address -> false)))
                .getSchema(source);
        schema.initializeValidators();
        return schema;
    }
}
