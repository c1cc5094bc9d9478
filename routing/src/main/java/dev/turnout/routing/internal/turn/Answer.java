package dev.turnout.routing.internal.turn;

import dev.turnout.wire.Reply;

/** What a turn is going to serve. */
public sealed interface Answer<X extends Exchange> {
    /** A model call whose output has begun. */
    record Called<X extends Exchange>(X exchange) implements Answer<X> {}

    /** A reply that no model made, to be shown under this model name. */
    record Said<X extends Exchange>(Reply reply, String model) implements Answer<X> {}
}
