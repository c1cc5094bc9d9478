package dev.turnout.acceptance.sdk;

import com.openai.helpers.ResponseAccumulator;
import com.openai.models.responses.EasyInputMessage;
import com.openai.models.responses.FunctionTool;
import com.openai.models.responses.Response;
import com.openai.models.responses.ResponseCreateParams;
import com.openai.models.responses.ResponseInputItem;
import com.openai.models.responses.ResponseOutputItem;
import com.openai.models.responses.ResponseStreamEvent;
import com.openai.models.responses.ResponseUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

final class ResponsesConversation extends OpenAiConversation {
    private final String model;
    private final List<ResponseInputItem> history = new ArrayList<>();

    ResponsesConversation(String origin, String model) {
        super(origin);
        this.model = model;
        history.add(ResponseInputItem.ofEasyInputMessage(EasyInputMessage.builder()
                .role(EasyInputMessage.Role.USER)
                .content(QUESTION)
                .build()));
    }

    @Override
    public Answer next(boolean streamed) {
        Response response = streamed ? accumulated() : client.responses().create(params());
        StringBuilder text = new StringBuilder();
        List<Call> calls = new ArrayList<>();
        for (ResponseOutputItem item : response.output()) {
            item.reasoning().map(ResponseInputItem::ofReasoning).ifPresent(history::add);
            item.message().ifPresent(message -> {
                history.add(ResponseInputItem.ofResponseOutputMessage(message));
                message.content()
                        .forEach(part -> text.append(part.asOutputText().text()));
            });
            item.functionCall().ifPresent(call -> {
                history.add(ResponseInputItem.ofFunctionCall(call));
                calls.add(call(call.callId(), call.name(), call.arguments()));
            });
        }
        ResponseUsage usage = response.usage().orElseThrow();
        return new Answer(
                text.toString(),
                calls,
                usage.inputTokens(),
                usage.inputTokensDetails().cachedTokens(),
                usage.outputTokens());
    }

    @Override
    public void drain() {
        stream(event -> {});
    }

    @Override
    public void addResult(Call call, String result) {
        history.add(ResponseInputItem.ofFunctionCallOutput(ResponseInputItem.FunctionCallOutput.builder()
                .callId(call.id())
                .output(result)
                .build()));
    }

    private Response accumulated() {
        // With snapshots it applies every delta to its item, where otherwise it reads only the last event.
        ResponseAccumulator accumulator = ResponseAccumulator.createWithSnapshots();
        stream(accumulator::accumulate);
        return accumulator.response();
    }

    private void stream(Consumer<ResponseStreamEvent> reader) {
        try (var stream = client.responses().createStreaming(params())) {
            stream.stream().forEach(reader);
        }
    }

    private ResponseCreateParams params() {
        return ResponseCreateParams.builder()
                .model(model)
                .store(false)
                .inputOfResponse(history)
                .addTool(FunctionTool.builder()
                        .name(TOOL)
                        .strict(false)
                        .parameters(FunctionTool.Parameters.builder()
                                .additionalProperties(SCHEMA)
                                .build())
                        .build())
                .build();
    }
}
