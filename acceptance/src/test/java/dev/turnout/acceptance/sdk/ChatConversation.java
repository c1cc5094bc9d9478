package dev.turnout.acceptance.sdk;

import com.openai.helpers.ChatCompletionAccumulator;
import com.openai.models.FunctionDefinition;
import com.openai.models.FunctionParameters;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionChunk;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionMessage;
import com.openai.models.chat.completions.ChatCompletionMessageToolCall;
import com.openai.models.chat.completions.ChatCompletionStreamOptions;
import com.openai.models.chat.completions.ChatCompletionToolMessageParam;
import com.openai.models.completions.CompletionUsage;
import java.util.List;
import java.util.function.Consumer;

final class ChatConversation extends OpenAiConversation {
    private final ChatCompletionCreateParams.Builder history;

    ChatConversation(String origin, String model) {
        super(origin);
        history = ChatCompletionCreateParams.builder()
                .model(model)
                .addUserMessage(QUESTION)
                .addFunctionTool(FunctionDefinition.builder()
                        .name(TOOL)
                        .parameters(FunctionParameters.builder()
                                .additionalProperties(SCHEMA)
                                .build())
                        .build());
    }

    @Override
    public Answer next(boolean streamed) {
        ChatCompletion completion =
                streamed ? accumulated() : client.chat().completions().create(history.build());
        ChatCompletionMessage message = completion.choices().getFirst().message();
        history.addMessage(message);
        List<Call> calls = message.toolCalls().orElse(List.of()).stream()
                .map(ChatCompletionMessageToolCall::asFunction)
                .map(call ->
                        call(call.id(), call.function().name(), call.function().arguments()))
                .toList();
        CompletionUsage usage = completion.usage().orElseThrow();
        long cached = usage.promptTokensDetails().orElseThrow().cachedTokens().orElseThrow();
        return new Answer(message.content().orElse(""), calls, usage.promptTokens(), cached, usage.completionTokens());
    }

    @Override
    public void drain() {
        stream(chunk -> {});
    }

    @Override
    public void addResult(Call call, String result) {
        history.addMessage(ChatCompletionToolMessageParam.builder()
                .toolCallId(call.id())
                .content(result)
                .build());
    }

    private ChatCompletion accumulated() {
        ChatCompletionAccumulator accumulator = ChatCompletionAccumulator.create();
        stream(accumulator::accumulate);
        return accumulator.chatCompletion();
    }

    private void stream(Consumer<ChatCompletionChunk> reader) {
        ChatCompletionCreateParams params = history.build().toBuilder()
                .streamOptions(
                        ChatCompletionStreamOptions.builder().includeUsage(true).build())
                .build();
        try (var stream = client.chat().completions().createStreaming(params)) {
            stream.stream().forEach(reader);
        }
    }
}
