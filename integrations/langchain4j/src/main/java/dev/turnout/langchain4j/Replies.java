package dev.turnout.langchain4j;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.TokenUsage;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A model's reply as routers and receipts read it. */
final class Replies {
    /** Each provider's module has its own class for usage, and none need be present, so their fields are read. */
    private static final JsonMapper FIELDS = JsonMapper.builder()
            .changeDefaultVisibility(visible -> visible.withFieldVisibility(Visibility.ANY))
            .build();

    private Replies() {}

    static Reply reply(ChatResponse response) {
        StopReason ordinary =
                response.aiMessage().hasToolExecutionRequests() ? StopReason.TOOL_CALLS : StopReason.END_TURN;
        StopReason stop = switch (response.finishReason()) {
            case LENGTH -> StopReason.LENGTH;
            case CONTENT_FILTER -> StopReason.REFUSAL;
            case null, default -> ordinary;
        };
        return new Reply(message(response.aiMessage()), stop, usage(response.tokenUsage()));
    }

    static Message message(AiMessage message) {
        List<Part> parts = new ArrayList<>();
        if (message.text() != null && !message.text().isEmpty()) {
            parts.add(new Part.Text(message.text()));
        }
        for (ToolExecutionRequest call : message.toolExecutionRequests()) {
            parts.add(new Part.ToolCall(orEmpty(call.id()), orEmpty(call.name()), orEmpty(call.arguments())));
        }
        return new Message(Role.ASSISTANT, parts);
    }

    static String orEmpty(@Nullable String text) {
        return Objects.requireNonNullElse(text, "");
    }

    private static @Nullable Usage usage(@Nullable TokenUsage usage) {
        if (usage == null || usage.inputTokenCount() == null || usage.outputTokenCount() == null) {
            return null;
        }
        JsonNode fields = FIELDS.valueToTree(usage);
        // OpenAI and Gemini count cached tokens in the input; Anthropic and Bedrock count them beside it.
        long readWithin = sum(fields, "/inputTokensDetails/cachedTokens", "/cachedContentTokenCount");
        long writtenWithin = sum(fields, "/inputTokensDetails/cacheWriteTokens");
        // Gemini counts thoughts beside the output.
        long thoughts = sum(fields, "/thoughtsTokenCount");
        return new Usage(
                Math.max(0, usage.inputTokenCount() - readWithin - writtenWithin),
                readWithin + sum(fields, "/cacheReadInputTokens"),
                writtenWithin + sum(fields, "/cacheCreationInputTokens", "/cacheWriteInputTokens"),
                0,
                usage.outputTokenCount() + thoughts,
                thoughts + sum(fields, "/outputTokensDetails/reasoningTokens"));
    }

    private static long sum(JsonNode fields, String... pointers) {
        return Stream.of(pointers).mapToLong(at -> fields.at(at).longValue(0)).sum();
    }
}
