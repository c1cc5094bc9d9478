package dev.turnout.langchain4j;

import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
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
import dev.turnout.routing.internal.integration.ChatModelTurn;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** As {@link TurnoutChatModel}, for streaming models. Only the served reply's events reach your handler. */
public final class TurnoutStreamingChatModel implements StreamingChatModel {
    private final Route route;

    private TurnoutStreamingChatModel(Route route) {
        this.route = route;
    }

    public static TurnoutBuilder<StreamingChatModel, TurnoutStreamingChatModel> builder() {
        return new TurnoutBuilder<>((lineup, receipts) ->
                new TurnoutStreamingChatModel(new Route(lineup, TurnoutStreamingChatModel::describe, receipts)));
    }

    @Override
    public void chat(ChatRequest request, @Nullable ChatRequestOptions options, StreamingChatResponseHandler handler) {
        Streaming turn = new Streaming(route.begin(request, options));
        turn.start(event -> deliver(event, turn, handler), handler::onError);
    }

    @Override
    public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
        chat(request, null, handler);
    }

    @Override
    public Flow.Publisher<ChatModelStreamingEvent> chat(ChatRequest request) {
        return subscriber -> {
            Streaming turn = new Streaming(route.begin(request, null));
            SubmissionPublisher<ChatModelStreamingEvent> events =
                    new SubmissionPublisher<>(Thread::startVirtualThread, Flow.defaultBufferSize());
            events.subscribe(new Cancelling(subscriber, turn));
            turn.start(
                    event -> {
                        events.submit(event);
                        if (event instanceof CompleteResponse) {
                            events.close();
                        }
                    },
                    events::closeExceptionally);
        };
    }

    @Override
    public Flow.Publisher<ChatModelStreamingEvent> doChat(ChatRequest request) {
        return chat(request);
    }

    @Override
    public Set<Capability> supportedCapabilities() {
        return route.capabilities();
    }

    private static Route.Model describe(StreamingChatModel model) {
        return new Route.Model(
                model.defaultRequestParameters(),
                model.provider(),
                model.supportedCapabilities(),
                (request, options, run) -> model.chat(request, options, new Collector(run)));
    }

    private static void deliver(
            ChatModelStreamingEvent event, StreamingHandle handle, StreamingChatResponseHandler to) {
        switch (event) {
            case PartialResponse text -> to.onPartialResponse(text, new PartialResponseContext(handle));
            case PartialThinking thinking -> to.onPartialThinking(thinking, new PartialThinkingContext(handle));
            case PartialToolCall call -> to.onPartialToolCall(call, new PartialToolCallContext(handle));
            case CompleteToolCall call -> to.onCompleteToolCall(call);
            case RawStreamingEvent raw -> to.onUnmappedRawEvent(raw.rawEvent());
            case CompleteResponse end -> to.onCompleteResponse(end.chatResponse());
            default -> throw new IllegalArgumentException("the collector makes no " + event.getClass());
        }
    }

    /** A turn under way. Once it is cancelled its listener hears nothing more, as with any streaming model. */
    private static final class Streaming implements StreamingHandle {
        private final ChatModelTurn<ChatModelStreamingEvent, ChatResponse> turn;
        private volatile boolean cancelled;

        Streaming(ChatModelTurn<ChatModelStreamingEvent, ChatResponse> turn) {
            this.turn = turn;
        }

        void start(Consumer<ChatModelStreamingEvent> events, Consumer<Throwable> failure) {
            Consumer<ChatModelStreamingEvent> wanted = unlessCancelled(events);
            Thread.ofVirtual()
                    .uncaughtExceptionHandler(
                            (thread, e) -> unlessCancelled(failure).accept(e))
                    .start(() -> {
                        ChatModelTurn.Ending<ChatResponse> ending = turn.run(wanted);
                        if (ending instanceof ChatModelTurn.Said<ChatResponse> said
                                && !said.text().isEmpty()) {
                            wanted.accept(new PartialResponse(said.text()));
                        }
                        wanted.accept(new CompleteResponse(Route.response(ending)));
                    });
        }

        @Override
        public void cancel() {
            cancelled = true;
            turn.abandon();
        }

        @Override
        public boolean isCancelled() {
            return cancelled;
        }

        private <T> Consumer<T> unlessCancelled(Consumer<T> listener) {
            return item -> {
                if (!cancelled) {
                    listener.accept(item);
                }
            };
        }
    }

    /** Lets a subscriber's cancellation reach the turn, which a {@link SubmissionPublisher} does not report. */
    private record Cancelling(Flow.Subscriber<? super ChatModelStreamingEvent> subscriber, StreamingHandle turn)
            implements Flow.Subscriber<ChatModelStreamingEvent> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscriber.onSubscribe(new Flow.Subscription() {
                @Override
                public void request(long count) {
                    subscription.request(count);
                }

                @Override
                public void cancel() {
                    subscription.cancel();
                    turn.cancel();
                }
            });
        }

        @Override
        public void onNext(ChatModelStreamingEvent event) {
            subscriber.onNext(event);
        }

        @Override
        public void onError(Throwable failure) {
            turn.cancel();
            subscriber.onError(failure);
        }

        @Override
        public void onComplete() {
            subscriber.onComplete();
        }
    }
}
