package dev.turnout.springai;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.routing.internal.integration.ChatModelCall;
import dev.turnout.routing.internal.integration.ChatModelRoute;
import dev.turnout.routing.internal.integration.ChatModelRouteBuilder;
import dev.turnout.routing.internal.integration.ChatModelTurn;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.metadata.ChatGenerationMetadata;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.util.context.ContextView;

/**
 * A chat model that sends each turn to one of your own. Safe to share between threads and conversations. A model's
 * exception reaches you as it is.
 *
 * <pre>{@code
 * ChatModel model = TurnoutChatModel.builder()
 *         .target("weak", weak).target("strong", strong)
 *         .strategy(Strategy.escalation("weak", "strong", "weak"))
 *         .build();
 * }</pre>
 */
public final class TurnoutChatModel implements ChatModel {
    /** The key of the {@link Receipt} in the metadata of a response, and of the last chunk of each turn's stream. */
    public static final String RECEIPT = "turnout";

    /**
     * The key in the tool context that names a conversation. Otherwise it is found from the history, which fails once a
     * chat memory has dropped old messages.
     */
    public static final String SESSION = "turnout.session";

    private static final ContextSnapshotFactory CONTEXTS =
            ContextSnapshotFactory.builder().build();

    private final Map<String, Model> models;
    private final ChatModelRoute host;
    private final Consumer<Receipt> receipts;

    private TurnoutChatModel(Builder builder) {
        this.models = builder.lineup.models();
        this.host = builder.lineup.host(Model::id, Model::vendor);
        this.receipts = builder.receipts;
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public ChatOptions getOptions() {
        return new RouteOptions.Draft().build();
    }

    @Override
    public ChatResponse call(Prompt prompt) {
        ChatModelTurn.Ending<ChatResponse> ending = begin(prompt, null).run(chunk -> {});
        return stamped(response(ending), ending.receipt());
    }

    @Override
    public Flux<ChatResponse> stream(Prompt prompt) {
        return Flux.create(sink -> {
            ChatModelTurn<ChatResponse, ChatResponse> turn = begin(prompt, sink.contextView());
            sink.onCancel(turn::abandon);
            Thread.ofVirtual()
                    .uncaughtExceptionHandler((thread, e) -> {
                        if (!sink.isCancelled()) {
                            sink.error(e);
                        }
                    })
                    .start(() -> new Relay(sink).run(turn));
        });
    }

    /** The models' own threads carry the caller's observation. A turn with a subscriber's context is streamed. */
    private ChatModelTurn<ChatResponse, ChatResponse> begin(Prompt prompt, @Nullable ContextView subscriber) {
        Translation translation = new Translation(prompt);
        ContextSnapshot context = subscriber == null ? CONTEXTS.captureAll() : CONTEXTS.captureAll(subscriber);
        return host.begin(
                translation.incoming(),
                run -> {
                    Model model = Objects.requireNonNull(models.get(run.target().name()));
                    Prompt fitted = translation.prompt(run, model);
                    Replies replies = new Replies(run, model);
                    Runnable send = subscriber == null || run.judge()
                            ? () -> replies.whole(model.chat().call(fitted))
                            : () -> subscribe(model.chat().stream(fitted).contextWrite(subscriber), replies, run);
                    run.inBackground(context.wrap(send), replies::fail);
                },
                receipts);
    }

    private static void subscribe(Flux<ChatResponse> chunks, Replies replies, ChatModelCall<?, ?> run) {
        run.onCancel(chunks.subscribe(replies::chunk, replies::fail, replies::end)::dispose);
    }

    private static ChatResponse response(ChatModelTurn.Ending<ChatResponse> ending) {
        return switch (ending) {
            case ChatModelTurn.Served<ChatResponse> served -> served.response();
            case ChatModelTurn.Said<ChatResponse> said ->
                new ChatResponse(List.of(new Generation(
                        new AssistantMessage(said.text()),
                        ChatGenerationMetadata.builder().finishReason("STOP").build())));
            case ChatModelTurn.Failed<ChatResponse> failed -> throw failed.cause();
        };
    }

    private static ChatResponse stamped(ChatResponse response, Receipt receipt) {
        return ChatResponse.builder().from(response).metadata(RECEIPT, receipt).build();
    }

    /** Passes output on at once. A chunk without any waits for the next, since the last one carries the receipt. */
    private static final class Relay {
        private final FluxSink<ChatResponse> sink;
        private @Nullable ChatResponse waiting;

        Relay(FluxSink<ChatResponse> sink) {
            this.sink = sink;
        }

        void run(ChatModelTurn<ChatResponse, ChatResponse> turn) {
            ChatModelTurn.Ending<ChatResponse> ending = turn.run(this::pass);
            ChatResponse last = response(ending);
            if (ending instanceof ChatModelTurn.Served && waiting == null) {
                last = new ChatResponse(List.of(new Generation(new AssistantMessage(""))), last.getMetadata());
            }
            sink.next(stamped(last, ending.receipt())).complete();
        }

        private void pass(ChatResponse chunk) {
            if (waiting != null) {
                sink.next(waiting);
            }
            waiting = Replies.isOutput(chunk) ? null : chunk;
            if (waiting == null) {
                sink.next(chunk);
            }
        }
    }

    /** Collects chat models and a strategy. */
    public static final class Builder {
        private final ChatModelRouteBuilder<Model> lineup = new ChatModelRouteBuilder<>();
        private Consumer<Receipt> receipts = receipt -> {};

        private Builder() {}

        /** Adds a model, under the name by which the strategy and receipts know it. */
        public Builder target(String name, ChatModel chatModel) {
            return target(name, chatModel, null);
        }

        /** The same, asking its provider for another model than its options name. Null keeps theirs. */
        public Builder target(String name, ChatModel chatModel, @Nullable String model) {
            lineup.target(name, Model.of(chatModel, model));
            return this;
        }

        /** Default: the built-in price of the target's model, else an unknown cost. */
        public Builder price(String target, Price price) {
            lineup.price(target, price);
            return this;
        }

        public Builder strategy(Strategy strategy) {
            lineup.strategy(strategy);
            return this;
        }

        /** Hears every turn's receipt once it is complete, failed turns' too, on any thread. It should not block. */
        public Builder onReceipt(Consumer<Receipt> listener) {
            receipts = listener;
            return this;
        }

        /** A {@link ConfigException} names the first fault. */
        public TurnoutChatModel build() {
            return new TurnoutChatModel(this);
        }
    }
}
