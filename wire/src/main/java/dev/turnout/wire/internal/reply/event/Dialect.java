package dev.turnout.wire.internal.reply.event;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ReplyShape;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A format's reply codec. Everything in between works on events: a buffered body is unrolled into the events that
 * would have streamed it, and a buffered client's body is assembled from the events that it would have been sent.
 */
public interface Dialect {
    /** The events that add up to a buffered body, unknown fields included. */
    List<ObjectNode> unroll(ObjectNode body);

    Decoder decoder(Decoding decoding, ReplyShape client);

    Encoder encoder(Identity identity, ReplyShape client, Consumer<ObjectNode> out);

    Assembler assembler();

    Pulse pulse(Identity identity);

    /** Writes the events that a client will get. */
    interface Source {
        /** The id of the reply, as the client sees it. */
        String responseId();

        /** The events that tell the client of success, which are held back until the receipt is known. */
        List<ObjectNode> closing();
    }

    /** Reads a provider's events, and repairs them for a client of the same format. */
    interface Decoder extends Source {
        void read(ObjectNode event);

        /** No more events will come: the provider sent {@code [DONE]} if {@code announced}, or else just closed. */
        default void exhausted(boolean announced) {}
    }

    /** Writes blocks, one after another, as a format's events. */
    interface Encoder extends Source {
        void start(Block block);

        void delta(String text);

        /** Ends the open block; {@code cutShort} says that the model was stopped in the middle of it. */
        void end(boolean cutShort);

        void stop(StopReason reason, @Nullable Usage usage);
    }

    /** Adds well-formed events up to a buffered body. */
    interface Assembler {
        void add(ObjectNode event);

        ObjectNode body();
    }

    /** Follows a client's stream, to know an event that changes nothing at its current point. */
    interface Pulse {
        default void follow(ObjectNode event) {}

        /** The event; {@code begun} says whether the client has the events followed so far, or none of them. */
        ObjectNode event(boolean begun);
    }
}
