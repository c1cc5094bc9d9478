package dev.turnout.langchain4j;

import static dev.turnout.langchain4j.Replies.orEmpty;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchema;
import dev.turnout.routing.internal.integration.Attachments;
import dev.turnout.routing.internal.integration.ChatModelCall;
import dev.turnout.routing.internal.integration.ChatModelRequest;
import dev.turnout.routing.internal.integration.FrameworkRequest;
import dev.turnout.routing.internal.integration.MessageAuthor;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One turn's request as routers read it, and as each model is sent it. Whoever answers gets the original messages. */
final class Translation {
    private final ChatRequest original;
    private final Attachments<Content> attachments = new Attachments<>();

    Translation(ChatRequest original) {
        this.original = original;
    }

    FrameworkRequest incoming() {
        List<Tool> tools = original.toolSpecifications().stream()
                .map(tool -> new Tool(tool.name(), orEmpty(tool.description()), "{}"))
                .toList();
        return new FrameworkRequest(
                FrameworkRequest.conversation(
                        original.messages().stream().map(this::read).toList(), tools),
                original instanceof SessionRequest named ? named.session : null,
                null,
                false,
                List.of());
    }

    ChatRequest request(ChatModelCall<?, ?> run, Route.Model model) {
        boolean takesSchema = model.capabilities().contains(Capability.RESPONSE_FORMAT_JSON_SCHEMA);
        ChatModelRequest ask = takesSchema ? run.ask() : run.ask().withSchemaInWords();
        List<ChatMessage> messages = new ArrayList<>();
        ChatRequest.Builder request = ChatRequest.builder();
        if (ask.original()) {
            original.messages().forEach(message -> messages.add(handedOver(message, run)));
            request.parameters(original.parameters());
            if (original.modelName() != null
                    && model.id() != null
                    && !original.modelName().equals(model.id())) {
                run.change(ChatModelRequest.MODEL_IGNORED);
                request.modelName(model.id());
            }
        }
        ask.added().forEach(message -> messages.add(write(message)));
        if (ask.instructions() != null) {
            if (!messages.isEmpty() && messages.getFirst() instanceof SystemMessage system) {
                messages.set(
                        0,
                        system.toBuilder()
                                .text(ask.instructionsBefore(system.text()))
                                .build());
            } else {
                messages.addFirst(SystemMessage.from(ask.instructions()));
            }
        }
        Edit.JsonSchemaOutput schema = ask.schema();
        if (schema != null) {
            request.responseFormat(ResponseFormat.builder()
                    .type(ResponseFormatType.JSON)
                    .jsonSchema(JsonSchema.builder()
                            .name(schema.name())
                            .rootElement(JsonRawSchema.from(schema.schema()))
                            .build())
                    .build());
        }
        return request.messages(messages).build();
    }

    private Message read(ChatMessage message) {
        return switch (message) {
            case SystemMessage system -> Message.of(Role.SYSTEM, system.text());
            case UserMessage user -> new Message(Role.USER, read(user.contents()));
            case AiMessage reply -> Replies.message(reply);
            case ToolExecutionResultMessage result ->
                new Message(
                        Role.USER,
                        List.of(new Part.ToolResult(
                                orEmpty(result.id()), read(result.contents()), Boolean.TRUE.equals(result.isError()))));
            default -> new Message(Role.USER, List.of());
        };
    }

    private List<Part> read(List<Content> contents) {
        return contents.stream()
                .map(content -> content instanceof TextContent text
                        ? new Part.Text(text.text())
                        : attachments.part(content, content.hashCode(), content instanceof ImageContent))
                .toList();
    }

    private ChatMessage write(Message message) {
        return switch (message.role()) {
            case SYSTEM, DEVELOPER -> SystemMessage.from(message.text());
            case ASSISTANT -> AiMessage.from(message.text());
            case USER ->
                UserMessage.from(message.parts().stream()
                        .map(part -> part instanceof Part.Text text
                                ? TextContent.from(text.text())
                                : attachments.behind(part))
                        .toList());
        };
    }

    private static ChatMessage handedOver(ChatMessage message, ChatModelCall<?, ?> run) {
        if (!(message instanceof AiMessage reply) || !MessageAuthor.foreign(reply.attributes(), run.target())) {
            return message;
        }
        Map<String, Object> kept = MessageAuthor.withoutReasoning(reply.attributes());
        if (reply.thinking() == null && kept.size() == reply.attributes().size()) {
            return message;
        }
        run.change(MessageAuthor.DROPPED);
        return reply.toBuilder().thinking(null).attributes(kept).build();
    }
}
