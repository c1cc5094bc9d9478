package dev.turnout.delegation.internal.tree;

import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import java.util.List;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a call gives its caller.
 *
 * @param error whether the whole call failed; the JSON then has the field {@code error}
 */
public record CallResult(String json, boolean error) {
    static CallResult of(ObjectNode json) {
        return new CallResult(
                Json.MAPPER
                        .writer()
                        .with(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                        .writeValueAsString(json),
                json.has("error"));
    }

    public static CallResult failure(String message) {
        return of(Json.object().put("error", message));
    }

    public Part.ToolResult answering(Part.ToolCall call) {
        return new Part.ToolResult(call.id(), List.of(new Part.Text(json)), error);
    }
}
