package dev.turnout.routing.internal.signals;

import dev.turnout.routing.internal.judge.Excerpt;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.Locale;

/** Recognises the summary with which a client replaces a long history. */
public final class Compaction {
    /** How Claude Code opens the summary that replaces a history. */
    private static final String SUMMARY = "session is being continued";

    private static final int SUMMARY_REACH = 4_096;

    private Compaction() {}

    /** Whether the conversation opens with the client's summary of a longer one. */
    public static boolean opens(List<Message> messages) {
        return messages.stream()
                .takeWhile(message -> message.role() != Role.ASSISTANT)
                .anyMatch(Compaction::isSummary);
    }

    public static boolean isSummary(Message message) {
        return message.role() == Role.USER
                && message.parts(Part.Text.class).stream()
                        .anyMatch(part -> Excerpt.of(part.text(), SUMMARY_REACH)
                                .toLowerCase(Locale.ROOT)
                                .contains(SUMMARY));
    }
}
