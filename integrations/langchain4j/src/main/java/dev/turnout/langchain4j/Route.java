package dev.turnout.langchain4j;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.exception.HttpException;
import dev.langchain4j.internal.CurrentInvocation;
import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.integration.ChatModelCall;
import dev.turnout.routing.internal.integration.ChatModelErrors;
import dev.turnout.routing.internal.integration.ChatModelRoute;
import dev.turnout.routing.internal.integration.ChatModelRouteBuilder;
import dev.turnout.routing.internal.integration.ChatModelTurn;
import dev.turnout.routing.internal.integration.MessageAuthor;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the blocking and the streaming model share: a host, and the way in and out of a turn. */
final class Route {
    private static final ContextSnapshotFactory CONTEXTS =
            ContextSnapshotFactory.builder().build();

    /** Calls a model and reports into the run. It may block. */
    interface Sender {
        void send(
                ChatRequest request,
                ChatRequestOptions options,
                ChatModelCall<ChatModelStreamingEvent, ChatResponse> run);
    }

    /** A chat model of either kind, which have no type in common. */
    record Model(ChatRequestParameters defaults, ModelProvider provider, Set<Capability> capabilities, Sender sender) {
        @Nullable
        String id() {
            return defaults.modelName();
        }

        String vendor() {
            return provider == ModelProvider.OPEN_AI
                    ? "openai"
                    : provider.name().toLowerCase(Locale.ROOT);
        }
    }

    private final Map<String, Model> models = new HashMap<>();
    private final ChatModelRoute host;
    private final Consumer<Receipt> receipts;

    <M> Route(ChatModelRouteBuilder<M> lineup, Function<M, Model> describe, Consumer<Receipt> receipts) {
        lineup.models().forEach((name, model) -> models.put(name, describe.apply(model)));
        this.host = lineup.host(
                model -> describe.apply(model).id(),
                model -> describe.apply(model).vendor());
        this.receipts = receipts;
    }

    /** What every model that may answer can do. */
    Set<Capability> capabilities() {
        Set<Capability> common = EnumSet.allOf(Capability.class);
        host.answerers().forEach(name -> common.retainAll(model(name).capabilities()));
        return common;
    }

    /** Call this on the caller's thread, whose observation and invocation the models' own threads then carry. */
    ChatModelTurn<ChatModelStreamingEvent, ChatResponse> begin(
            ChatRequest request, @Nullable ChatRequestOptions given) {
        Translation translation = new Translation(request);
        ContextSnapshot context = CONTEXTS.captureAll();
        ChatRequestOptions options = ChatRequestOptions.builder()
                .listenerAttributes(given == null ? Map.of() : given.listenerAttributes())
                .invocationId(CurrentInvocation.invocationId(given))
                .build();
        return host.begin(
                translation.incoming(),
                run -> {
                    Model model = model(run.target().name());
                    ChatRequest fitted = translation.request(run, model);
                    Runnable send = () -> model.sender().send(fitted, options, run);
                    run.inBackground(context.wrap(send), thrown -> fail(run, thrown));
                },
                receipts);
    }

    /** The turn's answer with its receipt, or else what the model threw. */
    static ChatResponse response(ChatModelTurn.Ending<ChatResponse> ending) {
        ChatResponse response = switch (ending) {
            case ChatModelTurn.Served<ChatResponse> served -> served.response();
            case ChatModelTurn.Said<ChatResponse> said ->
                ChatResponse.builder()
                        .aiMessage(AiMessage.from(said.text()))
                        .tokenUsage(new TokenUsage(0, 0))
                        .finishReason(FinishReason.STOP)
                        .build();
            case ChatModelTurn.Failed<ChatResponse> failed -> throw failed.cause();
        };
        return TurnoutResponseMetadata.stamp(response, ending.receipt());
    }

    static void complete(ChatModelCall<?, ChatResponse> run, ChatResponse response) {
        Map<String, Object> attributes = new HashMap<>(response.aiMessage().attributes());
        attributes.put(MessageAuthor.ATTRIBUTE, MessageAuthor.of(run.target()));
        AiMessage signed =
                response.aiMessage().toBuilder().attributes(attributes).build();
        run.complete(response.toBuilder().aiMessage(signed).build(), Replies.reply(response));
    }

    static void fail(ChatModelCall<?, ?> run, Throwable thrown) {
        ChatModelErrors.chain(thrown)
                .filter(HttpException.class::isInstance)
                .map(HttpException.class::cast)
                .findFirst()
                .ifPresentOrElse(
                        http -> run.refuse(http.statusCode(), String.valueOf(http.getMessage()), thrown),
                        () -> run.fail(thrown));
    }

    private Model model(String name) {
        return Objects.requireNonNull(models.get(name));
    }
}
