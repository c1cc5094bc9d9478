package dev.turnout.wire;

import java.util.Locale;

/**
 * An API that clients and providers speak.
 *
 * @param key the name that a routes file uses, such as {@code openai_chat}
 */
public record Format(String key) {
    public static final Format OPENAI_CHAT = new Format("openai_chat");
    public static final Format OPENAI_RESPONSES = new Format("openai_responses");
    public static final Format ANTHROPIC_MESSAGES = new Format("anthropic_messages");

    /** For providers only. */
    public static final Format GEMINI = new Format("gemini");

    public Format {
        key = key.toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return key;
    }
}
