package dev.turnout.wire;

import java.util.List;

/** What a model is shown: instructions and history in their order, and the tools on offer. */
public record Conversation(List<Message> messages, List<Tool> tools) {
    public Conversation {
        messages = List.copyOf(messages);
        tools = List.copyOf(tools);
    }

    /** A conversation without tools. */
    public static Conversation of(Message... messages) {
        return new Conversation(List.of(messages), List.of());
    }
}
