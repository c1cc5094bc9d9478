package dev.turnout.wire.internal.reply;

import dev.turnout.wire.internal.reply.event.Identity;

/**
 * What a relay writes into a reply.
 *
 * @param model replaces the reply's model everywhere
 * @param seed unique to the attempt; the ids that a relay mints come from it
 */
public record Stamp(String model, String seed, long createdEpochSeconds) {
    Identity identity() {
        return new Identity(model, seed, createdEpochSeconds);
    }
}
