package dev.turnout.wire.internal.request;

import org.jspecify.annotations.Nullable;

/**
 * Limits that keep an attempt within what its payer has left. A null sets none.
 *
 * @param outputTokens for each choice
 * @param toolUses for each of the provider's own tools
 */
public record Caps(@Nullable Integer outputTokens, @Nullable Integer toolUses) {
    public static final Caps NONE = new Caps(null, null);
}
