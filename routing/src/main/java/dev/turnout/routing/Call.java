package dev.turnout.routing;

import dev.turnout.wire.Reply;

/** A model call under way, with its retries. */
public interface Call {
    /** What a call is for. */
    enum Purpose {
        /** It may be served to the client. */
        ANSWER,
        /** Only the router reads it. It is not streamed, and the target's system prompt is left out. */
        JUDGE
    }

    Target target();

    /** Waits for the first real output. The rest can still be streamed to the client. */
    void awaitOutput() throws CallException;

    /** Waits for the whole reply. */
    Reply await() throws CallException;
}
