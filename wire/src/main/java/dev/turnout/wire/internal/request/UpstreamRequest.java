package dev.turnout.wire.internal.request;

import dev.turnout.wire.Request;
import dev.turnout.wire.internal.ClientTool;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a provider is sent in one attempt.
 *
 * @param changes what it is not sent as the client wrote it
 * @param tools the client's tools that were renamed or are not plain functions, by the name that the provider knows
 * @param outputLimit the limit as sent, times the number of choices
 * @param serviceTier {@code normal}, {@code fast} or {@code ultrafast}
 * @param promptCeiling see {@link TokenEstimate#ceiling}
 */
@SuppressWarnings("ArrayRecordComponent") // A body of megabytes is handed on, never copied or compared.
public record UpstreamRequest(
        byte[] body,
        List<String> changes,
        Map<String, ClientTool> tools,
        @Nullable Integer outputLimit,
        @Nullable String reasoningEffort,
        String serviceTier,
        long promptCeiling) {
    /** For a body that holds only text. */
    public UpstreamRequest(
            byte[] body,
            List<String> changes,
            Map<String, ClientTool> tools,
            @Nullable Integer outputLimit,
            @Nullable String reasoningEffort,
            String serviceTier) {
        this(body, changes, tools, outputLimit, reasoningEffort, serviceTier, body.length + TokenEstimate.OVERHEAD);
    }

    /**
     * Builds the request afresh from its source, which stays untouched. The same arguments give the same bytes.
     *
     * @throws WireException if the request is malformed, or cannot be expressed for this destination
     */
    public static UpstreamRequest build(Request request, Destination destination, Plan plan, Memory memory) {
        return new Assembly(destination, plan).build(request, memory);
    }
}
