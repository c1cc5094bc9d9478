package dev.turnout.wire.internal.request;

import dev.turnout.wire.Request;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.request.codec.Destination;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a provider is sent in one attempt.
 *
 * @param changes what it is not sent as the client wrote it
 * @param tools the client's tools that were renamed or are not plain functions, by the name that the provider knows
 * @param prompt measures the prompt, which takes a pass over the body
 */
@SuppressWarnings("ArrayRecordComponent") // A body of megabytes is handed on, never copied or compared.
public record UpstreamRequest(
        byte[] body,
        List<String> changes,
        Map<String, ClientTool> tools,
        @Nullable String reasoningEffort,
        Reasoning reasoning,
        Output output,
        BillingOptions billing,
        Supplier<PromptSize> prompt) {

    /**
     * What must be remembered of its signed reasoning.
     *
     * @param sentKeys the keys in the cache of the signatures that it holds
     * @param edits the router's edits to its history, to which the reply's signatures will be bound
     */
    public record Reasoning(List<String> sentKeys, String edits) {}

    /**
     * How much the provider may write.
     *
     * @param limit the tokens for each choice, as sent
     * @param adjustable whether the target can be sent a limit at all
     * @param stopsOnDisconnect whether the provider stops writing and billing when the connection closes
     */
    public record Output(@Nullable Integer limit, int choices, boolean adjustable, boolean stopsOnDisconnect) {}

    /**
     * Builds the request afresh from its source, which stays untouched. The same arguments give the same bytes.
     *
     * @throws WireException if the request is malformed, or cannot be expressed for this destination
     */
    public static UpstreamRequest build(
            Request request, Destination destination, CallOptions options, ReplyCache cache) {
        return new RequestBuilder(destination, options).build(request, cache);
    }
}
