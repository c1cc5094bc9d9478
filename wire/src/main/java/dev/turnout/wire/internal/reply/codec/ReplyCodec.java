package dev.turnout.wire.internal.reply.codec;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.json.JsonFields;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/**
 * The parts of a protocol's reply codec. Everything in between works on events: a buffered body is unrolled into the events that
 * would have streamed it, and a buffered client's body is assembled from the events that it would have been sent.
 */
public interface ReplyCodec {

    /** Writes the events that a client will get. */
    interface Source {
        /** The id of the reply, as the client sees it. */
        default String responseId() {
            return "";
        }

        /** Where an event holds its text, if the same event with another text would change nothing else in this codec. */
        default @Nullable JsonPointer textOfDelta() {
            return null;
        }

        /** The events that tell the client of success, which are held back until the receipt is known. */
        default List<ObjectNode> closing() {
            return List.of();
        }
    }

    /** Reads a provider's events, and repairs them for a client of the same format. */
    interface Decoder extends Source {
        void read(ObjectNode event);

        /** Whether an event with a {@link #textOfDelta} holds nothing that is kept for the end of the reply, such as a count of tokens. */
        default boolean holdsOnlyText(ObjectNode event) {
            return false;
        }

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

    /** How one stream's events are sent. */
    interface Framing {
        /** The name under which an event is sent, if any. It may write the event's number into it. */
        default @Nullable String label(ObjectNode event, int sequence) {
            return JsonFields.text(event, "type");
        }

        /** What follows the last event of a whole reply. */
        default String trailer() {
            return "";
        }

        /** Whether the last event holds the whole reply again. */
        default boolean repeatsReply() {
            return false;
        }

        /** Sees each event of the reply, to know where the stream stands. */
        default void follow(ObjectNode event) {}

        /** An event that changes nothing. {@code begun} says whether the client has the events followed so far, or none. */
        ObjectNode keepAlive(boolean begun);
    }
}
