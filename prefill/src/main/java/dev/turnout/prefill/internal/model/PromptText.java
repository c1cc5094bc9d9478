package dev.turnout.prefill.internal.model;

import dev.turnout.routing.internal.judge.JudgeInput;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Texts;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the router reads of a conversation, in training as in use. */
public final class PromptText {
    private static final int MAX_CHARS = 64 * 1024;

    private PromptText() {}

    /** The user's latest words. Claude Code's reminders come before them, and would be all that a small model reads. */
    public static Optional<String> of(Conversation conversation) {
        return conversation.messages().reversed().stream()
                .filter(JudgeInput::fromUser)
                .map(message -> message.parts(Part.Text.class).stream()
                        .map(Part.Text::text)
                        .filter(text -> !isReminder(text.strip()))
                        .collect(Collectors.joining("\n"))
                        .strip())
                .filter(text -> !text.isEmpty())
                .map(text -> Texts.start(text, MAX_CHARS).replace("\r\n", "\n"))
                .findFirst();
    }

    private static boolean isReminder(String text) {
        return text.startsWith("<system-reminder>") && text.endsWith("</system-reminder>");
    }
}
