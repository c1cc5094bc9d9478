package dev.turnout.routing.internal.integration;

import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A framework's request, as routers read it. The adapter keeps the original, and sends that to whoever answers.
 *
 * @param session null to find it from the history
 * @param agent which of the session's agents asks; null for the main one
 * @param delegated whether that agent is doing work that another handed to it
 * @param changes what the adapter had to alter, for the receipt
 */
public record FrameworkRequest(
        Conversation conversation,
        @Nullable String session,
        @Nullable String agent,
        boolean delegated,
        List<String> changes)
        implements Request.Source {

    /** Frameworks keep each tool result in a message of its own; a conversation has one for the whole batch. */
    public static Conversation conversation(List<Message> messages, List<Tool> tools) {
        List<Message> joined = new ArrayList<>();
        List<Part> results = new ArrayList<>();
        for (Message message : messages) {
            if (!message.parts().isEmpty() && message.parts().getFirst() instanceof Part.ToolResult) {
                results.addAll(message.parts());
            } else {
                flush(results, joined);
                joined.add(message);
            }
        }
        flush(results, joined);
        return new Conversation(joined, tools);
    }

    ClientIdentity identity() {
        return ClientIdentity.of(session, agent, delegated, false);
    }

    private static void flush(List<Part> results, List<Message> into) {
        if (!results.isEmpty()) {
            into.add(new Message(Role.USER, results));
            results.clear();
        }
    }
}
