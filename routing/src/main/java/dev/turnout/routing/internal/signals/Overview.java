package dev.turnout.routing.internal.signals;

import dev.turnout.routing.internal.judge.Excerpt;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Facts about a conversation as a whole. */
public final class Overview {
    /** How Claude Code opens the summary that replaces a history. */
    private static final String SUMMARY = "session is being continued";

    private static final int SUMMARY_REACH = 4_096;
    private static final int CHARS_PER_TOKEN = 4;
    private static final int MEDIA_CHARS = 1_500 * CHARS_PER_TOKEN;

    private Overview() {}

    /** Whether the conversation opens with the client's summary of a longer one. */
    public static boolean compacted(List<Message> messages) {
        return messages.stream()
                .takeWhile(message -> message.role() != Role.ASSISTANT)
                .anyMatch(Overview::summarises);
    }

    public static boolean summarises(Message message) {
        return message.role() == Role.USER
                && message.parts(Part.Text.class).stream()
                        .anyMatch(part -> Excerpt.of(part.text(), SUMMARY_REACH)
                                .toLowerCase(Locale.ROOT)
                                .contains(SUMMARY));
    }

    /** A rough size, from lengths alone. */
    public static long estimatedTokens(Conversation conversation) {
        long chars = conversation.messages().stream()
                .mapToLong(message -> chars(message.parts()))
                .sum();
        for (Tool tool : conversation.tools()) {
            chars += tool.schema().length()
                    + Objects.toString(tool.description(), "").length();
        }
        return chars / CHARS_PER_TOKEN;
    }

    private static long chars(List<Part> parts) {
        return parts.stream().mapToLong(Overview::chars).sum();
    }

    private static long chars(Part part) {
        return switch (part) {
            case Part.Text text -> text.text().length();
            case Part.Reasoning reasoning -> reasoning.text().length();
            case Part.ToolCall call ->
                (long) call.name().length() + call.arguments().length();
            case Part.ToolResult result -> chars(result.content());
            case Part.Native item -> item.json().length();
            case Part.Image image -> MEDIA_CHARS;
            case Part.Document document -> MEDIA_CHARS;
        };
    }
}
