package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.reply.event.Identity;

/** Events that keep a client waiting. Comments would not do: Codex gives up on them after five minutes. */
public final class KeepAlive {
    private static final Identity UNDECIDED = new Identity("", "undecided", 0);

    private KeepAlive() {}

    /** An event for a stream whose model is not yet known. It may be repeated, and any reply may follow it. */
    public static byte[] beforeOutput(Format format) {
        return new StreamOutlet(format, UNDECIDED).keepAlive();
    }
}
