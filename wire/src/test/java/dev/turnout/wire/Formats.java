package dev.turnout.wire;

import java.util.List;

/** The formats that clients speak, for tests that run across all of them. */
public final class Formats {
    public static final List<Format> ALL =
            List.of(Format.OPENAI_CHAT, Format.OPENAI_RESPONSES, Format.ANTHROPIC_MESSAGES);

    /** The same, for a switch. */
    public enum Kind {
        OPENAI_CHAT,
        OPENAI_RESPONSES,
        ANTHROPIC_MESSAGES
    }

    private Formats() {}

    public static Kind kind(Format format) {
        return Kind.values()[ALL.indexOf(format)];
    }
}
