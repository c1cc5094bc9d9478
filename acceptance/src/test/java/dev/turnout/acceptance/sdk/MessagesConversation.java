package dev.turnout.acceptance.sdk;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.core.JsonValue;
import com.anthropic.core.http.StreamResponse;
import com.anthropic.helpers.MessageAccumulator;
import com.anthropic.models.messages.ContentBlock;
import com.anthropic.models.messages.ContentBlockParam;
import com.anthropic.models.messages.Message;
import com.anthropic.models.messages.MessageCreateParams;
import com.anthropic.models.messages.RawMessageStreamEvent;
import com.anthropic.models.messages.Tool;
import com.anthropic.models.messages.ToolResultBlockParam;
import com.anthropic.models.messages.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

final class MessagesConversation implements SdkConversation {
    private final AnthropicClient client;
    private final MessageCreateParams.Builder history;

    MessagesConversation(String origin, String model) {
        client = AnthropicOkHttpClient.builder()
                .baseUrl(origin)
                .apiKey("dummy")
                .maxRetries(0)
                .responseValidation(true)
                .build();
        Tool.InputSchema schema = Tool.InputSchema.builder()
                .properties(Tool.InputSchema.Properties.builder()
                        .putAdditionalProperty("city", JsonValue.from(PROPERTIES.get("city")))
                        .build())
                .build();
        history = MessageCreateParams.builder()
                .model(model)
                .maxTokens(1024)
                .addUserMessage(QUESTION)
                .addTool(Tool.builder().name(TOOL).inputSchema(schema).build());
    }

    @Override
    public Answer next(boolean streamed) {
        Message message = streamed ? accumulated() : client.messages().create(history.build());
        history.addMessage(message);
        StringBuilder text = new StringBuilder();
        List<Call> calls = new ArrayList<>();
        for (ContentBlock block : message.content()) {
            block.text().ifPresent(part -> text.append(part.text()));
            block.toolUse()
                    .map(use -> new Call(use.id(), use.name(), (String)
                            use._input().convert(Map.class).get("city")))
                    .ifPresent(calls::add);
        }
        Usage usage = message.usage();
        long cached = usage.cacheReadInputTokens().orElseThrow();
        return new Answer(text.toString(), calls, usage.inputTokens() + cached, cached, usage.outputTokens());
    }

    @Override
    public void drain() {
        stream(event -> {});
    }

    @Override
    public void addResult(Call call, String result) {
        history.addUserMessageOfContentBlockParams(List.of(ContentBlockParam.ofToolResult(ToolResultBlockParam.builder()
                .toolUseId(call.id())
                .content(result)
                .build())));
    }

    @Override
    public void close() {
        client.close();
    }

    private Message accumulated() {
        MessageAccumulator accumulator = MessageAccumulator.create();
        stream(accumulator::accumulate);
        return accumulator.message();
    }

    private void stream(Consumer<RawMessageStreamEvent> reader) {
        try (StreamResponse<RawMessageStreamEvent> stream = client.messages().createStreaming(history.build())) {
            stream.stream().forEach(reader);
        }
    }
}
