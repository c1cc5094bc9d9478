package dev.turnout.wire.internal.request;

import dev.turnout.wire.Request;
import dev.turnout.wire.internal.UnsupportedRequestException;
import dev.turnout.wire.internal.WireException;
import org.jspecify.annotations.Nullable;

/** Fits a request to a server whose context is small, and which might otherwise cut the prompt without a word. */
final class ContextFit {
    /** How far the estimate of a prompt may be off, either way. */
    private static final double MARGIN = 1.25;

    /** Room for the chat template, and the least that is worth asking for. */
    private static final int SPARE_TOKENS = 256;

    private ContextFit() {}

    /** The most tokens that a reply has room for. It refuses a prompt that is clearly past the window. */
    static int room(Request request, @Nullable Integer window, int wanted) {
        // No estimate is above a token for three bytes, so most requests need not be decoded.
        if (window == null
                || (request.source() instanceof ClientRequest client
                        && client.size() / 3.0 * MARGIN + SPARE_TOKENS + wanted < window)) {
            return Integer.MAX_VALUE;
        }
        long prompt;
        try {
            prompt = TokenEstimate.of(request.conversation());
        } catch (WireException onlyTheProviderCanReadIt) {
            return Integer.MAX_VALUE;
        }
        if (prompt > window * MARGIN) {
            throw new UnsupportedRequestException(
                    "prompt is too long: " + prompt + " tokens > " + window + " maximum", true);
        }
        return (int) Math.max(SPARE_TOKENS, window - prompt * MARGIN - SPARE_TOKENS);
    }
}
