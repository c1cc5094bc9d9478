package dev.turnout.langchain4j;

import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.turnout.routing.internal.integration.ChatModelTurn;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A chat model that sends each turn to one of your own. Safe to share between threads and conversations. A response's
 * metadata is a {@link TurnoutResponseMetadata}, and a model's exception reaches you as it is.
 *
 * <pre>{@code
 * ChatModel model = TurnoutChatModel.builder()
 *         .target("weak", weak).target("strong", strong)
 *         .strategy(Strategy.escalation("weak", "strong", "weak"))
 *         .build();
 * }</pre>
 */
public final class TurnoutChatModel implements ChatModel {
    private final Route route;

    private TurnoutChatModel(Route route) {
        this.route = route;
    }

    public static TurnoutBuilder<ChatModel, TurnoutChatModel> builder() {
        return new TurnoutBuilder<>(
                (lineup, receipts) -> new TurnoutChatModel(new Route(lineup, TurnoutChatModel::describe, receipts)));
    }

    /**
     * Names a request's conversation, for this model or the streaming one. Otherwise it is found from the history,
     * which fails once a chat memory has dropped old messages. With a {@code @MemoryId}, give this method to
     * {@code AiServices.chatRequestTransformer}.
     */
    public static ChatRequest inSession(ChatRequest request, Object id) {
        return new SessionRequest(request, id.toString());
    }

    @Override
    public ChatResponse chat(ChatRequest request, @Nullable ChatRequestOptions options) {
        return Route.response(route.begin(request, options).run(event -> {}));
    }

    @Override
    public ChatResponse doChat(ChatRequest request) {
        return chat(request, null);
    }

    @Override
    public CompletableFuture<ChatResponse> chatAsync(ChatRequest request, @Nullable ChatRequestOptions options) {
        ChatModelTurn<ChatModelStreamingEvent, ChatResponse> turn = route.begin(request, options);
        CompletableFuture<ChatResponse> response = new CompletableFuture<>();
        var unused = response.whenComplete((answer, failure) -> {
            if (failure != null) {
                turn.abandon();
            }
        });
        Thread.ofVirtual()
                .uncaughtExceptionHandler((thread, e) -> response.completeExceptionally(e))
                .start(() -> response.complete(Route.response(turn.run(event -> {}))));
        return response;
    }

    @Override
    public CompletableFuture<ChatResponse> doChatAsync(ChatRequest request) {
        return chatAsync(request, null);
    }

    @Override
    public Set<Capability> supportedCapabilities() {
        return route.capabilities();
    }

    private static Route.Model describe(ChatModel model) {
        return new Route.Model(
                model.defaultRequestParameters(),
                model.provider(),
                model.supportedCapabilities(),
                (request, options, run) -> Route.complete(run, model.chat(request, options)));
    }
}
