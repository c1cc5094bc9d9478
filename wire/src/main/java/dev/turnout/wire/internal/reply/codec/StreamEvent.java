package dev.turnout.wire.internal.reply.codec;

import dev.turnout.wire.Part;
import dev.turnout.wire.StopReason;
import tools.jackson.databind.JsonNode;

/**
 * One step of a reply, whatever its format. Blocks are numbered from 0 as they start, and may overlap. Nothing follows
 * a {@link Stop} or a {@link Failure}.
 */
public sealed interface StreamEvent {
    record Start(int block, Block kind) implements StreamEvent {}

    /** More of a block's text, or of a call's arguments. Never empty. */
    record Delta(int block, String text) implements StreamEvent {}

    /** A block will get no more text. A {@link Stop} ends all that are still open. */
    record End(int block) implements StreamEvent {}

    /** The signature of a block, which may come after its end. */
    record Signed(int block, Part.Signature signature) implements StreamEvent {}

    /** Something whole that only the provider's format has. */
    record Opaque(Part.Native part) implements StreamEvent {}

    record Stop(StopReason reason) implements StreamEvent {}

    /** The provider reported an error, in the JSON given. */
    record Failure(JsonNode report) implements StreamEvent {}
}
