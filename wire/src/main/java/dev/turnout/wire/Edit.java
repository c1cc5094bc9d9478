package dev.turnout.wire;

import java.util.List;

/** A change to what one model is sent. The client's own history never shows it. */
public sealed interface Edit {
    /** Puts text before the system instructions. */
    record PrependInstructions(String text) implements Edit {}

    /** Adds text to the final message if that is a user's, or else as a new user message. */
    record AppendNote(String text) implements Edit {}

    /** Continues the history. */
    record AppendMessages(List<Message> messages) implements Edit {
        public AppendMessages {
            messages = List.copyOf(messages);
        }
    }

    /** Turns the readable reasoning in the history into assistant text, so that another model sees it. */
    record ReasoningAsText() implements Edit {}

    /** Sets the output limit. */
    record MaxOutputTokens(int tokens) implements Edit {}

    /** Sets the sampling temperature. */
    record Temperature(double value) implements Edit {}

    /** Demands a reply that matches a JSON Schema, given as text, in the provider's strict mode. */
    record JsonSchemaOutput(String name, String schema) implements Edit {}

    /** Demands a JSON object of any shape. */
    record JsonObjectOutput() implements Edit {}
}
