package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.error.ProviderError;

/** How an upstream response ended. */
public sealed interface ReplyEnding {
    /** The reply is whole. Its id is the one that the client sees. */
    record Completed(Reply reply, String responseId) implements ReplyEnding {}

    /** The provider reported an error inside a successful response. */
    record Failed(ProviderError error) implements ReplyEnding {}

    /** The response stopped before its end. */
    record Cut() implements ReplyEnding {}

    /** The response broke its format or a limit. The problem holds none of its text. */
    record Malformed(String problem, boolean tooLarge) implements ReplyEnding {}
}
