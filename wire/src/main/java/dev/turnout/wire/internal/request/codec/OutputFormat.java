package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A demand for JSON: any object when the schema is null. */
public record OutputFormat(
        String name,
        @Nullable String schema,
        boolean strict,
        @Nullable String description) {
    public static final OutputFormat ANY_OBJECT = new OutputFormat("", null, false, null);

    /** Reads a demand and the object that holds its schema. The result is null for plain text. */
    public static @Nullable OutputFormat read(Node demand, Node definition, boolean alwaysStrict) {
        if (!demand.present() || demand.type().equals("text")) {
            return null;
        }
        if (demand.type().equals("json_object")) {
            return ANY_OBJECT;
        }
        Expect.that(demand.get("type"), demand.type().equals("json_schema"), "text, json_object or json_schema");

        return new OutputFormat(
                Objects.requireNonNullElse(definition.textOrNull("name"), "output"),
                Expect.object(definition.get("schema")).json(),
                alwaysStrict || definition.get("strict").isTrue(),
                definition.textOrNull("description"));
    }

    /** The demand in words, for a model that cannot be held to it. */
    public String instruction() {
        return "Reply with one JSON object and nothing else."
                + (schema == null ? "" : " It must match this JSON Schema:\n" + schema);
    }

    /** Adds the fields by which OpenAI's formats define a schema. */
    public Node define(Node definition, Recipient target) {
        Node parsed = Schemas.parse(Objects.requireNonNull(schema), name);
        boolean enforced = strict && Schemas.fitStrict(parsed, target);
        return definition
                .put("name", ToolNames.repaired(name))
                .put("description", description)
                .put("schema", parsed)
                .put("strict", enforced);
    }
}
