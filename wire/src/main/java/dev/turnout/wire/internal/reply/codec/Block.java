package dev.turnout.wire.internal.reply.codec;

import dev.turnout.wire.internal.ClientTool;

/** What a run of deltas is. */
public sealed interface Block {
    record Text() implements Block {}

    /** Reasoning, which is signable if the provider may yet sign or encrypt it. */
    record Reasoning(boolean signable) implements Block {}

    /** A tool call, as the client knows it. */
    record Call(String id, ClientTool tool) implements Block {}
}
