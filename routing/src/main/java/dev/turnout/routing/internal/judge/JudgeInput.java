package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Settings;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.stream.Stream;

/** The messages that a classifier is shown. */
@FunctionalInterface
public interface JudgeInput {
    /** The most of one tool call or result that is shown. */
    int TOOL_CHARS = 4_000;

    List<Message> from(List<Message> messages);

    /** Reads {@code recent_turn_window}. */
    static JudgeInput read(Settings settings) {
        Settings.Value window = settings.get("recent_turn_window");
        if (!window.present()) {
            return JudgeInput::firstAndLatest;
        }
        int size = window.integer(0);
        Message reminder = Message.of(Role.USER, Prompts.load(JudgeInput.class, "reminder.md"));
        return messages -> Stream.concat(recent(messages, size).stream(), Stream.of(reminder))
                .toList();
    }

    /** A sub-agent's assignment alone, which clients put last, behind their own context. */
    static List<Message> assignment(List<Message> messages) {
        return messages.reversed().stream()
                .filter(JudgeInput::fromUser)
                .flatMap(message -> message.parts(Part.Text.class).reversed().stream())
                .filter(part -> !part.text().isBlank())
                .limit(1)
                .map(part -> Message.of(Role.USER, part.text()))
                .toList();
    }

    /** Whether the user speaks in this message. Claude Code's reminders beside tool results are not the user's words. */
    static boolean fromUser(Message message) {
        if (message.role() != Role.USER) {
            return false;
        }
        boolean results = message.parts().stream().anyMatch(Part.ToolResult.class::isInstance);
        return message.parts().stream()
                .anyMatch(part -> !(part instanceof Part.ToolResult)
                        && !(results
                                && part instanceof Part.Text text
                                && text.text().startsWith("<system-reminder>")));
    }

    private static List<Message> firstAndLatest(List<Message> messages) {
        List<Message> said = messages.stream().filter(JudgeInput::fromUser).toList();
        return (said.size() > 2 ? List.of(said.getFirst(), said.getLast()) : said)
                .stream().map(JudgeInput::plain).toList();
    }

    private static List<Message> recent(List<Message> messages, int size) {
        List<Message> rest = messages.stream()
                .filter(message -> !message.role().instructs())
                .dropWhile(message -> !fromUser(message))
                .toList();
        int start = Math.max(1, rest.size() - size);
        while (start > 1
                && start < rest.size()
                && !rest.get(start).parts(Part.ToolResult.class).isEmpty()) {
            start--;
        }
        return Stream.concat(rest.stream().limit(1), rest.stream().skip(start))
                .map(JudgeInput::plain)
                .toList();
    }

    /** Tool traffic becomes text, because some providers refuse it in a request that offers no tools. */
    private static Message plain(Message message) {
        List<Part> parts = message.parts().stream().flatMap(JudgeInput::plain).toList();
        return parts.isEmpty() ? Message.of(message.role(), "(no text)") : new Message(message.role(), parts);
    }

    private static Stream<Part> plain(Part part) {
        return switch (part) {
            case Part.ToolCall call ->
                Stream.of(new Part.Text("[calls " + call.name() + "] " + Excerpt.of(call.arguments(), TOOL_CHARS)));
            case Part.ToolResult result ->
                Stream.of(new Part.Text("[tool result] " + Excerpt.of(result.text(), TOOL_CHARS)));
            case Part.Reasoning reasoning -> Stream.empty();
            case Part.Native item -> Stream.empty();
            case Part.Text text -> Stream.of(text);
            case Part.Image image -> Stream.of(image);
            case Part.Document document -> Stream.of(document);
        };
    }
}
