package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.reply.chat.ChatDialect;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.messages.MessagesDialect;
import dev.turnout.wire.internal.reply.responses.ResponsesDialect;

/** The codec of each format. */
final class Dialects {
    private static final Dialect CHAT = new ChatDialect();
    private static final Dialect RESPONSES = new ResponsesDialect();
    private static final Dialect MESSAGES = new MessagesDialect();

    private Dialects() {}

    static Dialect of(Format format) {
        return switch (format) {
            case OPENAI_CHAT -> CHAT;
            case OPENAI_RESPONSES -> RESPONSES;
            case ANTHROPIC_MESSAGES -> MESSAGES;
        };
    }
}
