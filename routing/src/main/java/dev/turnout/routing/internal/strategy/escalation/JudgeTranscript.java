package dev.turnout.routing.internal.strategy.escalation;

import dev.turnout.routing.internal.judge.Excerpt;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.request.BuiltInTools;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * A run as the judge reads it. What stays the same from turn to turn comes first and the counts come last, so that a
 * provider can cache the start.
 */
record JudgeTranscript(int window, int messageChars) {
    private static final int INSTRUCTION_CHARS = 1_000;
    private static final int TASK_CHARS = 4_000;
    private static final int TOTAL_CHARS = 18_000;

    /** Whatever precedes the first reply leaves a third of the room for the latest messages. */
    String of(List<Message> history, Message reply, int room) {
        int total = Math.min(room, TOTAL_CHARS);
        List<Message> messages = new ArrayList<>(history);
        messages.add(reply);
        int opening = 0;
        while (opening < history.size() && messages.get(opening).role() != Role.ASSISTANT) {
            opening++;
        }
        String anchors = anchors(messages.subList(0, opening), total - total / 3);
        List<String> recent = recent(messages.subList(opening, messages.size()), total - anchors.length(), total / 3);
        long replies = messages.stream()
                .filter(message -> message.role() == Role.ASSISTANT)
                .count();
        return "# Instructions and task\n" + anchors + "\n\n# Latest messages\n" + String.join("\n", recent)
                + "\n\n# Position\nAssistant turn " + replies + ". Shown: the last " + recent.size() + " of "
                + (messages.size() - opening) + " messages since the task.";
    }

    private static String anchors(List<Message> opening, int room) {
        String lines = opening.stream()
                .map(message -> line(message, message.role().instructs() ? INSTRUCTION_CHARS : TASK_CHARS))
                .collect(Collectors.joining("\n"));
        // Clients put their own context first and the user's words last.
        return Excerpt.of(lines, room, 1.0 / 3);
    }

    private List<String> recent(List<Message> messages, int room, int least) {
        List<String> lines = new ArrayList<>();
        for (Message message : messages.reversed()) {
            String line = line(message, messageChars);
            if (lines.size() == window || (line.length() > room && !lines.isEmpty())) {
                break;
            }
            lines.add(Excerpt.of(line, Math.max(room, least)));
            room -= line.length() + 1;
        }
        return lines.reversed();
    }

    /** Each part has the limit to itself, so that one long result does not hide the others of its batch. */
    private static String line(Message sent, int limit) {
        Message message = BuiltInTools.asCalls(sent);
        List<String> pieces = new ArrayList<>();
        for (Part.ToolResult result : message.parts(Part.ToolResult.class)) {
            pieces.add((result.error() ? "[tool error] " : "[tool] ") + quoted(result.text(), limit));
        }
        String label = "[" + message.role().name().toLowerCase(Locale.ROOT) + "] ";
        String text = message.text();
        if (!text.isBlank()) {
            pieces.add(label + quoted(text, limit));
        }
        for (Part.ToolCall call : message.parts(Part.ToolCall.class)) {
            pieces.add(label + quoted("calls " + call.name() + " " + call.arguments(), limit));
        }
        return pieces.isEmpty() ? label + "(no text)" : String.join("\n", pieces);
    }

    /** Continuation lines are indented, so that no text can pass for a label or a heading. */
    private static String quoted(String text, int limit) {
        return Excerpt.of(text, limit).lines().collect(Collectors.joining("\n "));
    }
}
