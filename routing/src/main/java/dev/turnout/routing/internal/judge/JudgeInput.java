package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Settings;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.request.BuiltInTools;
import java.util.List;
import java.util.stream.Stream;

/** The messages that a classifier is shown. */
@FunctionalInterface
public interface JudgeInput {
    /** The most of one tool call or result that is shown. */
    int TOOL_CHARS = 4_000;

    /** No text is cut to less. */
    int SHORT_CHARS = 40;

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
    static boolean fromUser(Message sent) {
        if (sent.role() != Role.USER) {
            return false;
        }
        Message message = BuiltInTools.asCalls(sent);
        boolean results = message.parts().stream().anyMatch(Part.ToolResult.class::isInstance);
        return message.parts().stream()
                .anyMatch(part -> !(part instanceof Part.ToolResult)
                        && !(results
                                && part instanceof Part.Text text
                                && text.text().startsWith("<system-reminder>")));
    }

    /** Messages within a number of characters, which the longest texts give up first. Attachments that the judge may not take are only named. */
    static List<Message> fitted(List<Message> messages, int room, boolean images) {
        List<Integer> lengths = messages.stream()
                .flatMap(message -> message.parts(Part.Text.class).stream())
                .map(part -> part.text().length())
                .sorted()
                .toList();
        long left = room;
        int at = 0;
        while (at < lengths.size() && lengths.get(at) <= left / (lengths.size() - at)) {
            left -= lengths.get(at++);
        }
        int most = at == lengths.size() ? Integer.MAX_VALUE : (int) Math.max(SHORT_CHARS, left / (lengths.size() - at));
        return messages.stream()
                .map(message -> new Message(
                        message.role(),
                        message.parts().stream()
                                .<Part>map(part -> switch (part) {
                                    case Part.Text text -> new Part.Text(Excerpt.of(text.text(), most));
                                    case Part.Image image -> images ? image : new Part.Text("[an image]");
                                    case Part.Document document -> new Part.Text("[a document]");
                                    default -> part;
                                })
                                .toList()))
                .toList();
    }

    /** All that the user said before the first reply, since clients put their own context first, and the latest request. */
    private static List<Message> firstAndLatest(List<Message> messages) {
        List<Message> said = messages.stream().filter(JudgeInput::fromUser).toList();
        int opening = (int) Math.max(
                1,
                messages.stream()
                        .takeWhile(message -> message.role() != Role.ASSISTANT)
                        .filter(JudgeInput::fromUser)
                        .count());
        int latest = Math.max(opening, said.size() - 1);
        // A "yes" means nothing without the request before it.
        while (latest > opening
                && latest > said.size() - 3
                && said.get(latest)
                        .text()
                        .strip()
                        .matches("(?is)(y|yes|yep|ok|okay|sure|no|go|do it|continue|proceed)\\b.{0,15}")) {
            latest--;
        }
        return Stream.concat(said.stream().limit(opening), said.stream().skip(latest))
                .map(JudgeInput::plain)
                .toList();
    }

    private static List<Message> recent(List<Message> messages, int size) {
        List<Message> rest = messages.stream()
                .filter(message -> !message.role().instructs())
                .dropWhile(message -> !fromUser(message))
                .toList();
        int opening =
                (int) Math.max(1, rest.stream().takeWhile(JudgeInput::fromUser).count());
        int start = Math.max(opening, rest.size() - size);
        while (start > opening
                && start < rest.size()
                && !rest.get(start).parts(Part.ToolResult.class).isEmpty()) {
            start--;
        }
        return Stream.concat(rest.stream().limit(opening), rest.stream().skip(start))
                .map(JudgeInput::plain)
                .toList();
    }

    /** Tool traffic becomes text, because some providers refuse it in a request that offers no tools. */
    private static Message plain(Message message) {
        List<Part> parts = BuiltInTools.asCalls(message).parts().stream()
                .flatMap(JudgeInput::plain)
                .toList();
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
