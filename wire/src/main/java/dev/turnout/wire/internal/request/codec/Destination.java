package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The model that a request is built for.
 *
 * @param issuer an opaque id of the deployment whose signatures are valid here
 * @param extraBody top-level fields that are added where the request has none
 * @param omitFields top-level fields that are removed, before {@code extraBody} is added
 * @param dropReasoning whether earlier reasoning is left out of the history
 */
public record Destination(
        Format format,
        String model,
        ModelTraits traits,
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

    /** A model of which nothing but its format is known. */
    public static Destination any(Format format) {
        return new Destination(format, "", ModelTraits.UNKNOWN, "", null, null, null, Json.object(), List.of(), false);
    }

    public boolean omits(String field) {
        return omitFields.contains(field);
    }
}
