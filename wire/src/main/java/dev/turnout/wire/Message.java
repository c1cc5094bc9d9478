package dev.turnout.wire;

import java.util.List;

/** One message. A batch of parallel tool calls is one message, and so are its results. */
public record Message(Role role, List<Part> parts) {
    public Message {
        parts = List.copyOf(parts);
    }

    /** A message that holds only text. */
    public static Message of(Role role, String text) {
        return new Message(role, List.of(new Part.Text(text)));
    }

    /** The visible text, without reasoning, calls or results. */
    public String text() {
        return Part.textOf(parts);
    }

    /** The parts of one kind, in order. */
    public <P extends Part> List<P> parts(Class<P> kind) {
        return parts.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
