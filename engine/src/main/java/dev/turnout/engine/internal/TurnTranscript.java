package dev.turnout.engine.internal;

import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import java.util.concurrent.CompletionStage;

/**
 * What was said in a turn. Unlike a {@link FinishedTurn} it comes before the client sees the answer end, and so in the
 * order of the conversation.
 *
 * @param receipt names a session, and may still lack a judge's call
 * @param complete the receipt once every call has ended
 * @param secrets those that the text may hold
 */
public record TurnTranscript(
        Receipt receipt, CompletionStage<Receipt> complete, Conversation asked, Message reply, Secrets secrets) {
    @Override
    public String toString() {
        return receipt.id();
    }
}
