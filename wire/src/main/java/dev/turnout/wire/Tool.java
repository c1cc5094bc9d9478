package dev.turnout.wire;

import org.jspecify.annotations.Nullable;

/** A tool that the model may call, with the JSON Schema of its arguments as text. */
public record Tool(
        String name,
        @Nullable String description,
        String schema,
        @Nullable Boolean strict,
        @Nullable String namespace) {
    public Tool(String name, String description, String schema) {
        this(name, description, schema, null, null);
    }
}
