package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.reply.event.Identity;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Events that keep a client waiting. Comments would not do: Codex gives up on them after five minutes. */
public final class KeepAlive {
    private static final Identity UNDECIDED = new Identity("", "undecided", 0);

    private KeepAlive() {}

    /** An event for a stream whose model is not yet known. It may be repeated, and any reply may follow it. */
    public static byte[] beforeOutput(Format format) {
        return new StreamOutlet(format, UNDECIDED).keepAlive();
    }

    /**
     * The same for a known client. An OpenAI event must name a reply before there is one, and the SDKs' stream helpers
     * then keep that name or refuse the real one. So only Codex, which needs events and minds neither, is sent them.
     */
    public static byte[] beforeOutput(Format format, @Nullable String userAgent) {
        boolean codex = userAgent != null && userAgent.toLowerCase(Locale.ROOT).contains("codex");
        return codex || format == Format.ANTHROPIC_MESSAGES ? beforeOutput(format) : ": waiting\n\n".getBytes(UTF_8);
    }
}
