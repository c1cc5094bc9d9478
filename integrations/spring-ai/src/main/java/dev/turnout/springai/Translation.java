package dev.turnout.springai;

import static dev.turnout.springai.Replies.orEmpty;

import dev.turnout.routing.internal.integration.Attachments;
import dev.turnout.routing.internal.integration.ChatModelCall;
import dev.turnout.routing.internal.integration.ChatModelRequest;
import dev.turnout.routing.internal.integration.FrameworkRequest;
import dev.turnout.routing.internal.integration.MessageAuthor;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.content.Media;
import org.springframework.ai.model.tool.StructuredOutputChatOptions;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;

/** One turn's prompt as routers read it, and as each model is sent it. Whoever answers gets the original messages. */
final class Translation {
    private final Prompt original;
    private final Attachments<Media> attachments = new Attachments<>();
    private final List<ToolCallback> tools;
    private final Map<String, Object> toolContext;

    Translation(Prompt original) {
        this.original = original;
        ToolCallingChatOptions options = original.getOptions() instanceof ToolCallingChatOptions given
                ? given
                : ToolCallingChatOptions.builder().build();
        this.tools = Objects.requireNonNullElse(options.getToolCallbacks(), List.of());
        this.toolContext = Objects.requireNonNullElse(options.getToolContext(), Map.of());
    }

    FrameworkRequest incoming() {
        List<Tool> offered = tools.stream()
                .map(ToolCallback::getToolDefinition)
                .map(tool -> new Tool(tool.name(), tool.description(), tool.inputSchema()))
                .toList();
        Object session = toolContext.get(TurnoutChatModel.SESSION);
        return new FrameworkRequest(
                FrameworkRequest.conversation(
                        original.getInstructions().stream().map(this::read).toList(), offered),
                session == null ? null : session.toString(),
                null,
                false,
                List.of());
    }

    Prompt prompt(ChatModelCall<?, ?> run, Model model) {
        ChatOptions.Builder<?> options = model.chat().getOptions().mutate();
        List<Message> messages = new ArrayList<>();
        ChatModelRequest ask = run.ask();
        if (ask.original()) {
            original.getInstructions().forEach(message -> messages.add(handedOver(message, run)));
            ChatOptions given = original.getOptions();
            if (given != null) {
                carry(given, options, run, model);
                ask = ask.withSchema(schemaOf(given));
            }
        }
        if (model.id() != null) {
            options.model(model.id());
        }
        Edit.JsonSchemaOutput schema = ask.schema();
        if (schema != null && options instanceof StructuredOutputChatOptions.Builder<?> structured) {
            structured.outputSchema(schema.schema());
        } else if (schema != null) {
            run.change("put the schema in the instructions: this chat model has no structured output");
            ask = ask.withSchemaInWords();
        }
        ask.added().forEach(message -> messages.add(write(message)));
        if (ask.instructions() != null) {
            if (!messages.isEmpty() && messages.getFirst() instanceof SystemMessage system) {
                messages.set(
                        0,
                        system.mutate()
                                .text(ask.instructionsBefore(system.getText()))
                                .build());
            } else {
                messages.addFirst(new SystemMessage(ask.instructions()));
            }
        }
        return new Prompt(messages, options.build());
    }

    private void carry(ChatOptions given, ChatOptions.Builder<?> options, ChatModelCall<?, ?> run, Model model) {
        options.combineWith(given.mutate());
        if (given.getModel() != null && model.id() != null && !given.getModel().equals(model.id())) {
            run.change(ChatModelRequest.MODEL_IGNORED);
        }
        if (!tools.isEmpty() && !(options instanceof ToolCallingChatOptions.Builder)) {
            run.change("dropped the tools: this chat model has no tool calling");
        }
    }

    private static Edit.@Nullable JsonSchemaOutput schemaOf(ChatOptions given) {
        String schema = given instanceof StructuredOutputChatOptions structured ? structured.getOutputSchema() : null;
        return schema == null ? null : new Edit.JsonSchemaOutput("answer", schema);
    }

    private dev.turnout.wire.Message read(Message message) {
        List<Part> parts = new ArrayList<>();
        switch (message) {
            case AssistantMessage reply -> {
                return Replies.message(reply.getText(), reply.getToolCalls());
            }
            case ToolResponseMessage results ->
                results.getResponses()
                        .forEach(result ->
                                parts.add(new Part.ToolResult(orEmpty(result.id()), orEmpty(result.responseData()))));
            default -> parts.add(new Part.Text(orEmpty(message.getText())));
        }
        if (message instanceof UserMessage user) {
            for (Media media : user.getMedia()) {
                int hash = media.getData() instanceof byte[] bytes
                        ? Arrays.hashCode(bytes)
                        : media.getData().hashCode();
                parts.add(attachments.part(
                        media, hash, media.getMimeType().getType().equals("image")));
            }
        }
        return new dev.turnout.wire.Message(message instanceof SystemMessage ? Role.SYSTEM : Role.USER, parts);
    }

    private Message write(dev.turnout.wire.Message message) {
        return switch (message.role()) {
            case SYSTEM, DEVELOPER -> new SystemMessage(message.text());
            case ASSISTANT -> new AssistantMessage(message.text());
            case USER ->
                UserMessage.builder()
                        .text(message.text())
                        .media(message.parts().stream()
                                .filter(part -> !(part instanceof Part.Text))
                                .map(attachments::behind)
                                .toList())
                        .build();
        };
    }

    private static Message handedOver(Message message, ChatModelCall<?, ?> run) {
        if (!(message instanceof AssistantMessage reply) || !MessageAuthor.foreign(reply.getMetadata(), run.target())) {
            return message;
        }
        Map<String, Object> kept = MessageAuthor.withoutReasoning(reply.getMetadata());
        if (kept.size() == reply.getMetadata().size()) {
            return message;
        }
        run.change(MessageAuthor.DROPPED);
        return AssistantMessage.builder()
                .content(reply.getText())
                .toolCalls(reply.getToolCalls())
                .media(reply.getMedia())
                .properties(kept)
                .build();
    }
}
