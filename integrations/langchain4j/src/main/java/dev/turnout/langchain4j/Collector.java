package dev.turnout.langchain4j;

import dev.langchain4j.exception.UnsupportedFeatureException;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.PartialThinkingContext;
import dev.langchain4j.model.chat.response.PartialToolCall;
import dev.langchain4j.model.chat.response.PartialToolCallContext;
import dev.langchain4j.model.chat.response.RawStreamingEvent;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.chat.response.StreamingHandle;
import dev.turnout.routing.internal.integration.ChatModelCall;
import java.util.concurrent.atomic.AtomicBoolean;

/** Reports one model's stream into its run. */
final class Collector implements StreamingChatResponseHandler {
    private static final System.Logger LOG = System.getLogger(Collector.class.getName());

    private final ChatModelCall<ChatModelStreamingEvent, ChatResponse> run;
    private final AtomicBoolean stoppable = new AtomicBoolean();

    Collector(ChatModelCall<ChatModelStreamingEvent, ChatResponse> run) {
        this.run = run;
    }

    @Override
    public void onPartialResponse(String text) {
        if (!text.isEmpty()) {
            run.emit(new PartialResponse(text), true);
        }
    }

    @Override
    public void onPartialResponse(PartialResponse text, PartialResponseContext context) {
        stopWith(context.streamingHandle());
        run.emit(text, true);
    }

    @Override
    public void onPartialThinking(PartialThinking thinking) {
        run.emit(thinking, true);
    }

    @Override
    public void onPartialThinking(PartialThinking thinking, PartialThinkingContext context) {
        stopWith(context.streamingHandle());
        onPartialThinking(thinking);
    }

    @Override
    public void onPartialToolCall(PartialToolCall call) {
        run.emit(call, true);
    }

    @Override
    public void onPartialToolCall(PartialToolCall call, PartialToolCallContext context) {
        stopWith(context.streamingHandle());
        onPartialToolCall(call);
    }

    @Override
    public void onCompleteToolCall(CompleteToolCall call) {
        run.emit(call, true);
    }

    @Override
    public void onUnmappedRawEvent(Object event) {
        run.emit(RawStreamingEvent.of(event), false);
    }

    @Override
    public void onCompleteResponse(ChatResponse response) {
        Route.complete(run, response);
    }

    @Override
    public void onError(Throwable failure) {
        Route.fail(run, failure);
    }

    /** A model offers no way to stop it before its first event. */
    private void stopWith(StreamingHandle handle) {
        if (stoppable.compareAndSet(false, true)) {
            run.onCancel(() -> {
                try {
                    handle.cancel();
                } catch (UnsupportedFeatureException e) {
                    LOG.log(System.Logger.Level.DEBUG, run.target() + " cannot be stopped, so it runs to its end", e);
                }
            });
        }
    }
}
