package dev.turnout.engine.internal.call;

import dev.turnout.wire.internal.reply.Relay;
import java.util.Map;

/** A reply whose output has begun. Use it on the turn's event loop only. */
public interface LiveReply {
    /** The name under which it is shown. */
    String model();

    Relay relay();

    /** The provider's response headers that its client gets too. */
    default Map<String, String> headers() {
        return Map.of();
    }

    /** Has this run whenever the relay may have more for the client. */
    default void onData(Runnable flush) {}

    /** Stops reading from the provider until {@link #resume}. */
    default void pause() {}

    default void resume() {}

    /** A reply that is already whole. */
    record Whole(String model, Relay relay) implements LiveReply {}
}
