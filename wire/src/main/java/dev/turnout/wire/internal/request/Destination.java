package dev.turnout.wire.internal.request;

import dev.turnout.wire.Format;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The model that a request is built for.
 *
 * @param host the host of the provider's base URL
 * @param issuer an opaque id of the deployment whose seals are valid here
 * @param extraBody top-level fields that are added where the request has none
 * @param omitFields top-level fields that are removed, before {@code extraBody} is added
 * @param dropReasoning whether earlier reasoning is left out of the history
 */
public record Destination(
        Format format,
        String model,
        String host,
        String issuer,
        @Nullable Integer maxOutputTokens,
        @Nullable String systemPrompt,
        @Nullable String reasoningEffort,
        ObjectNode extraBody,
        List<String> omitFields,
        boolean dropReasoning) {
    public Destination {
        omitFields = List.copyOf(omitFields);
    }
}
