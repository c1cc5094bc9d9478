package dev.turnout.wire.internal.protocol.openai;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ContextOverflow;
import dev.turnout.wire.internal.protocol.ClientProtocol;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** How OpenAI's APIs take a key and word an error. */
public abstract class OpenAiProtocol implements ClientProtocol {
    private static final KeyHeader KEY =
            new KeyHeader("authorization", "Bearer ", "OpenAI", Set.of("chatgpt-account-id", "x-openai-fedramp"));

    @Override
    public KeyHeader keyHeader() {
        return KEY;
    }

    /** An event must name a reply, and the SDKs' stream helpers keep that name or refuse the real one. Codex does not. */
    @Override
    public boolean takesEarlyKeepAlive(String userAgent) {
        return userAgent.toLowerCase(Locale.ROOT).contains("codex");
    }

    @Override
    public ObjectNode errorBody(ClientError error) {
        return Json.object()
                .set(
                        "error",
                        Json.object()
                                .put("message", error.message())
                                .put("type", error.type())
                                .put("code", error.code()));
    }

    @Override
    public String overflowMessage(ContextOverflow overflow) {
        String limit = overflow.limit() == null
                ? " was exceeded: the input exceeds the context window."
                : " is " + overflow.limit() + " tokens.";
        String requested = overflow.requested() == null
                ? ""
                : " However, your messages resulted in " + overflow.requested() + " tokens.";
        return overflow.worded(
                "This model's maximum context length",
                limit + requested + " Please reduce the length of the messages.");
    }
}
