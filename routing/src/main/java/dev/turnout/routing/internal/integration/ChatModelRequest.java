package dev.turnout.routing.internal.integration;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to send to a model, in terms that any framework can express.
 *
 * @param original whether it is the framework's own request, with its tools and options; else it starts empty
 * @param instructions text to put before the system message
 * @param added messages to append, which hold only text and the conversation's own attachments
 * @param schema the JSON that a judge must answer in
 * @param changes what the router wanted and cannot have
 */
public record ChatModelRequest(
        boolean original,
        @Nullable String instructions,
        List<Message> added,
        Edit.@Nullable JsonSchemaOutput schema,
        List<String> changes) {

    /** The change to report when a framework's request names a model. */
    public static final String MODEL_IGNORED = "ignored the request's model: the route chooses it";

    static ChatModelRequest of(Request request) {
        boolean original = request.source() instanceof FrameworkRequest;
        List<Message> added =
                new ArrayList<>(original ? List.of() : request.conversation().messages());
        List<String> changes = new ArrayList<>();
        String instructions = null;
        Edit.JsonSchemaOutput schema = null;
        for (Edit edit : request.edits()) {
            switch (edit) {
                case Edit.PrependInstructions(String text) ->
                    instructions = instructions == null ? text : text + "\n\n" + instructions;
                case Edit.AppendNote(String text) -> added.add(Message.of(Role.USER, text));
                case Edit.AppendMessages(List<Message> messages) -> added.addAll(messages);
                case Edit.JsonSchemaOutput wanted -> schema = wanted;
                case Edit.JsonObjectOutput() -> {} // The prompt asks for it too.
                case Edit.ReasoningAsText() ->
                    changes.add("earlier reasoning was not turned into text: chat models keep it in their own form");
                case Edit.MaxOutputTokens unused -> changes.add("kept the model's own output limit");
                case Edit.Temperature unused -> changes.add("kept the model's own temperature");
            }
        }
        return new ChatModelRequest(original, instructions, added, schema, changes);
    }

    /** This request with the caller's own schema, unless the router has set one. */
    public ChatModelRequest withSchema(Edit.@Nullable JsonSchemaOutput wanted) {
        return schema == null ? new ChatModelRequest(original, instructions, added, wanted, changes) : this;
    }

    /** This request for a model that cannot be held to a schema, and is told it instead. */
    public ChatModelRequest withSchemaInWords() {
        if (schema == null) {
            return this;
        }
        String words =
                "Reply with one JSON object that satisfies this JSON Schema, and nothing else:\n" + schema.schema();
        return new ChatModelRequest(
                original, instructions == null ? words : instructions + "\n\n" + words, added, null, changes);
    }

    /** The system message to send in place of this one. */
    public String instructionsBefore(@Nullable String system) {
        return Stream.of(instructions, system).filter(Objects::nonNull).collect(Collectors.joining("\n\n"));
    }
}
