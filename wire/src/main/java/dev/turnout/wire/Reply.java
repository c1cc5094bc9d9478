package dev.turnout.wire;

import org.jspecify.annotations.Nullable;

/** A model's finished answer. Its usage is null when the provider reported none. */
public record Reply(
        Message message, StopReason stopReason, @Nullable Usage usage) {
    /** A text answer that no model was paid for. */
    public static Reply of(String text) {
        return new Reply(Message.of(Role.ASSISTANT, text), StopReason.END_TURN, Usage.of(0, 0));
    }

    /** The visible text. */
    public String text() {
        return message.text();
    }
}
