package dev.turnout.delegation.internal.agent;

import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Texts;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a summary in place of a history's middle. The opening message and the latest steps stay word for word. */
final class Compression {
    private static final String INSTRUCTIONS = Prompts.load(Compression.class, "compress.md");
    private static final String HEADING =
            "[Your earlier steps were removed to save room. This is a summary of them.]\n";
    private static final int CHARS_PER_PART = 4000;

    private final List<Message> history;
    private final long tooManyTokens;

    Compression(List<Message> history, long tooManyTokens) {
        this.history = history;
        this.tooManyTokens = tooManyTokens;
    }

    /** The shorter history, or empty if there is too little to remove. */
    Optional<List<Message>> apply(ModelClient line, CancellationToken cancellation) throws CallException {
        int tail = tailStart();
        // Where the opening message is what is long, a summary for every turn would only add to the bill.
        if (tokens(history.subList(1, tail)) <= tooManyTokens / 8) {
            return Optional.empty();
        }
        Conversation request =
                Conversation.of(Message.of(Role.SYSTEM, INSTRUCTIONS), Message.of(Role.USER, written(tail)));
        String summary = line.askAside(request, cancellation).text();
        if (summary.isBlank()) {
            return Optional.empty();
        }
        List<Part> opening = new ArrayList<>(history.getFirst().parts());
        opening.removeIf(Compression::isSummary);
        opening.add(new Part.Text(HEADING + summary));
        if (tail == history.size()) {
            // What the user has just said is yet to be answered.
            history.getLast().parts().stream()
                    .filter(part -> !(part instanceof Part.ToolResult))
                    .forEach(opening::add);
        }
        return Optional.of(Stream.concat(
                        Stream.of(new Message(Role.USER, opening)),
                        history.stream().skip(tail).map(Compression::withoutReasoning))
                .toList());
    }

    /** Signed reasoning is bound to the history before it, which the summary replaces. */
    private static Message withoutReasoning(Message message) {
        return new Message(
                message.role(),
                message.parts().stream()
                        .filter(part -> !(part instanceof Part.Reasoning thought && thought.signature() != null))
                        .toList());
    }

    /** The tail begins with a reply, so that no result is parted from its call. */
    private int tailStart() {
        int start = history.size();
        long kept = 0;
        for (int at = history.size() - 1; at > 0; at--) {
            kept += tokens(List.of(history.get(at)));
            if (kept > tooManyTokens / 4) {
                break;
            }
            start = history.get(at).role() == Role.ASSISTANT ? at : start;
        }
        return start;
    }

    /** At two characters for each token that was too many, this is about half of what did not fit. */
    private String written(int tail) {
        int room = Math.clamp(2 * tooManyTokens, CHARS_PER_PART, Integer.MAX_VALUE);
        long parts = history.stream()
                .limit(tail)
                .mapToLong(message -> message.parts().size())
                .sum();
        int each = (int) Math.max(CHARS_PER_PART, room / parts);
        StringBuilder text = new StringBuilder();
        for (Message message : history.subList(0, tail)) {
            for (Part part : message.parts()) {
                String said = written(message.role(), part);
                text.append(isSummary(part) ? said : Texts.middle(said, each));
            }
        }
        return Texts.middle(text.toString(), room);
    }

    private static String written(Role role, Part part) {
        return switch (part) {
            case Part.Text text -> role + ": " + text.text() + "\n\n";
            case Part.ToolCall call -> "CALL " + call.name() + ": " + call.arguments() + "\n\n";
            case Part.ToolResult result -> (result.error() ? "ERROR: " : "RESULT: ") + result.text() + "\n\n";
            default -> "";
        };
    }

    private static boolean isSummary(Part part) {
        return part instanceof Part.Text(String text) && text.startsWith(HEADING);
    }

    private static long tokens(List<Message> messages) {
        return TokenEstimate.of(new Conversation(messages, List.of()));
    }
}
