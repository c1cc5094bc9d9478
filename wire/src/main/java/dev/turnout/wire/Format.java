package dev.turnout.wire;

import java.util.Locale;

/** An API that clients and providers speak. */
public enum Format {
    OPENAI_CHAT,
    OPENAI_RESPONSES,
    ANTHROPIC_MESSAGES;

    /** The name that a routes file uses, such as {@code openai_chat}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
