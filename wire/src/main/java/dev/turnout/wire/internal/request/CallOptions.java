package dev.turnout.wire.internal.request;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt is made.
 *
 * @param refused the settings to leave out
 * @param defaultOutputLimit written into a request that has no output limit
 */
public record CallOptions(
        Mode mode,
        Signatures signatures,
        @Nullable Integer defaultOutputLimit,
        Caps caps,
        Set<OptionalSettings.Setting> refused) {
    public CallOptions(Mode mode, Signatures signatures, @Nullable Integer defaultOutputLimit) {
        this(mode, signatures, defaultOutputLimit, Caps.NONE, Set.of());
    }

    /** How a provider is called. */
    public enum Mode {
        BUFFERED,
        STREAMED,
        /** A token-counting or compacting endpoint of the client's own format. Only the model and the history change. */
        COUNT
    }

    /** Which signed or encrypted reasoning a provider is sent. None is ever sent to another issuer that is known. */
    public enum Signatures {
        /** Its own, and that of unknown origin: the route has no other possible issuer. */
        TRUST_UNKNOWN,
        /** Only what it is known to have issued. */
        KNOWN_ONLY,
        /** None, after it has rejected one. */
        NONE
    }

    /**
     * Limits that keep an attempt within what its payer has left. A null sets none.
     *
     * @param outputTokens for each choice
     * @param toolUses for each of the provider's own tools
     */
    public record Caps(
            @Nullable Integer outputTokens, @Nullable Integer toolUses) {
        public static final Caps NONE = new Caps(null, null);
    }
}
