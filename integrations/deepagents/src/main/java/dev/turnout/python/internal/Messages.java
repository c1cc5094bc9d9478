package dev.turnout.python.internal;

import dev.turnout.routing.internal.integration.ChatModelRequest;
import dev.turnout.routing.internal.integration.FrameworkRequest;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Tool;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Conversations on the pipe. A message is a list of its role and its parts; a part is a list that starts with its kind. */
final class Messages {
    private Messages() {}

    static FrameworkRequest incoming(JsonNode turn) {
        List<Message> messages =
                turn.path("messages").valueStream().map(Messages::message).toList();
        List<Tool> tools = turn.path("tools")
                .valueStream()
                .map(tool -> new Tool(text(tool, 0), text(tool, 1), "{}"))
                .toList();
        return new FrameworkRequest(
                FrameworkRequest.conversation(messages, tools),
                turn.path("session").stringValue(null),
                turn.path("agent").stringValue(null),
                turn.path("delegated").booleanValue(),
                turn.path("changes").valueStream().map(JsonNode::asString).toList());
    }

    static Reply reply(JsonNode reply) {
        JsonNode usage = reply.path("usage");
        return new Reply(
                message(reply.path("message")),
                StopReason.valueOf(reply.path("stop").asString()),
                usage.isObject() ? Json.MAPPER.treeToValue(usage, Usage.class) : null);
    }

    static ObjectNode ask(ChatModelRequest ask) {
        ObjectNode json = Json.object().put("original", ask.original()).put("instructions", ask.instructions());
        Edit.JsonSchemaOutput schema = ask.schema();
        if (schema != null) {
            json.set("schema", ((ObjectNode) Json.MAPPER.readTree(schema.schema())).put("title", schema.name()));
            json.put("schema_in_words", ask.withSchemaInWords().instructions());
        }
        ArrayNode added = json.putArray("added");
        for (Message message : ask.added()) {
            ArrayNode entry = added.addArray().add(message.role().name());
            for (Part part : message.parts()) {
                switch (part) {
                    case Part.Text text -> entry.addArray().add("text").add(text.text());
                    case Part.Image image -> entry.addArray().add("image").add(image.url());
                    case Part.Document document -> entry.addArray().add("file").add(document.url());
                    default -> throw new IllegalArgumentException("a router can add only text and attachments");
                }
            }
        }
        return json;
    }

    private static Message message(JsonNode message) {
        return new Message(Role.valueOf(text(message, 0)), parts(message, 1));
    }

    private static List<Part> parts(JsonNode list, int from) {
        return list.valueStream().skip(from).map(Messages::part).toList();
    }

    private static Part part(JsonNode part) {
        return switch (text(part, 0)) {
            case "text" -> new Part.Text(text(part, 1));
            case "image" -> new Part.Image(text(part, 1), null);
            case "file" -> new Part.Document(text(part, 1), null);
            case "call" -> new Part.ToolCall(text(part, 1), text(part, 2), text(part, 3));
            case "result" ->
                new Part.ToolResult(text(part, 1), parts(part, 3), part.path(2).booleanValue());
            default -> throw new IllegalArgumentException("unknown part " + text(part, 0));
        };
    }

    private static String text(JsonNode list, int index) {
        return list.path(index).asString("");
    }
}
