package dev.turnout.examples;

import static dev.turnout.routing.Receipt.Purpose.ANSWER;
import static dev.turnout.routing.Receipt.Purpose.DISCARDED;
import static dev.turnout.routing.Receipt.Purpose.JUDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.exception.InternalServerException;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.listener.ChatModelListener;
import dev.langchain4j.model.chat.listener.ChatModelResponseContext;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiChatResponseMetadata;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.Result;
import dev.langchain4j.service.TokenStream;
import dev.turnout.delegation.Delegation;
import dev.turnout.langchain4j.DelegateTaskTool;
import dev.turnout.langchain4j.TurnoutBuilder;
import dev.turnout.langchain4j.TurnoutChatModel;
import dev.turnout.langchain4j.TurnoutResponseMetadata;
import dev.turnout.langchain4j.TurnoutStreamingChatModel;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Usage;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

class LangChain4jTest extends Rigged {
    record Author(String model) {}

    interface Agent {
        Result<String> work(String task);

        TokenStream stream(String task);

        Author sign(String task);
    }

    interface Remembering {
        String work(@MemoryId int user, @dev.langchain4j.service.UserMessage String task);

        TokenStream stream(@MemoryId int user, @dev.langchain4j.service.UserMessage String task);
    }

    record Tests(Supplier<String> outcome) {
        @Tool(name = "run_tests", value = "Runs the tests")
        public String run() {
            return outcome.get();
        }
    }

    private static final Tests FAILING = new Tests(() -> "FAILED test_sum");

    private static OpenAiChatModel.OpenAiChatModelBuilder openAi(String model) {
        return OpenAiChatModel.builder()
                .baseUrl(model.equals("auto") ? rig.gatewayUrl : rig.providerUrl)
                .apiKey("dummy")
                .maxRetries(0)
                .supportedCapabilities(Set.of(Capability.RESPONSE_FORMAT_JSON_SCHEMA))
                .modelName(model);
    }

    private static StreamingChatModel streaming(String model) {
        return OpenAiStreamingChatModel.builder()
                .baseUrl(rig.providerUrl)
                .apiKey("dummy")
                .modelName(model)
                .build();
    }

    private <M, T> T routed(TurnoutBuilder<M, T> builder, Strategy strategy, Function<String, M> models) {
        Stream.of("weak", "strong", "judge")
                .forEach(name ->
                        builder.target(name, models.apply(name + "-model")).price(name, PRICE));
        return builder.strategy(strategy).onReceipt(receipts::add).build();
    }

    private ChatModel routed(Strategy strategy) {
        return routed(TurnoutChatModel.builder(), strategy, name -> openAi(name).build());
    }

    private StreamingChatModel routedStream(Strategy strategy) {
        return routed(TurnoutStreamingChatModel.builder(), strategy, LangChain4jTest::streaming);
    }

    private static Agent agent(ChatModel model, Tests tests) {
        return AiServices.builder(Agent.class).chatModel(model).tools(tests).build();
    }

    private static List<ChatResponse> turns(Result<String> result) {
        return Stream.concat(result.intermediateResponses().stream(), Stream.of(result.finalResponse()))
                .toList();
    }

    private static List<String> texts(Result<String> result) {
        return turns(result).stream().map(turn -> turn.aiMessage().text()).toList();
    }

    private static Receipt receipt(ChatResponse response) {
        return TurnoutResponseMetadata.of(response).receipt();
    }

    private static ChatRequest ask(String text) {
        return ChatRequest.builder().messages(UserMessage.from(text)).build();
    }

    private static ChatResponse finish(TokenStream stream) {
        CompletableFuture<ChatResponse> end = new CompletableFuture<>();
        stream.onCompleteResponse(end::complete)
                .onError(end::completeExceptionally)
                .start();
        return end.join();
    }

    @Test
    void anAgentEscalatesOnTheSameTurnAsThroughTheGateway() throws InterruptedException {
        Result<String> result = agent(routed(ESCALATION), FAILING).work("Fix the build");

        assertThat(texts(result))
                .isEqualTo(texts(agent(openAi("auto").build(), FAILING).work("Fix the build")))
                .isEqualTo(STUCK);
        Receipt turning = receipt(turns(result).get(2));
        assertThat(purposes(turning)).containsExactly(DISCARDED, JUDGE, ANSWER);
        assertThat(turning.calls()).allMatch(call -> new Usage(600, 400, 0, 0, 100, 0).equals(call.usage()));
        assertThat(turning.costUsd()).isEqualByComparingTo("0.0036");
        assertThat(complete(5)).extracting(each -> each.calls().size()).containsExactlyInAnyOrder(2, 2, 3, 1, 1);
        assertThat(TurnoutResponseMetadata.of(result.finalResponse()).original())
                .isInstanceOf(OpenAiChatResponseMetadata.class);
    }

    @Test
    void concurrentConversationsKeepSeparateState() throws Exception {
        ChatModel model = routed(ESCALATION);

        assertSeparate(
                () -> agent(model, FAILING).work("Fix the build").content(),
                () -> agent(model, new Tests(() -> "4 passed"))
                        .work("Fix the build")
                        .content());
    }

    @Test
    void aSubAgentsEscalationLeavesItsParentAlone() {
        ChatModel model = routed(ESCALATION);
        Tests subAgent = new Tests(() -> agent(model, FAILING).work("Fix it").content());

        Result<String> result = agent(model, subAgent).work("Fix the build");

        assertThat(result.toolExecutions().getLast().result()).isEqualTo("strong-model is done.");
        assertThat(result.content()).isEqualTo("weak-model is done.");
    }

    @Test
    void aMemoryIdKeepsTheStateWhenTheHistoryIsGone() {
        Remembering agent = AiServices.builder(Remembering.class)
                .chatModel(routed(FIRST_STRIKE))
                .streamingChatModel(routedStream(FIRST_STRIKE))
                .chatMemoryProvider(id -> MessageWindowChatMemory.withMaxMessages(1))
                .chatRequestTransformer(TurnoutChatModel::inSession)
                .build();

        agent.work(1, "It FAILED");
        finish(agent.stream(3, "It FAILED"));

        assertThat(agent.work(1, "Go on")).isEqualTo("strong-model is done.");
        assertThat(agent.work(2, "Go on")).isEqualTo("weak-model is done.");
        assertThat(finish(agent.stream(3, "Go on")).aiMessage().text()).isEqualTo("strong-model is done.");
    }

    @Test
    void onlyServedTokensAreStreamed() {
        Agent agent = AiServices.builder(Agent.class)
                .streamingChatModel(routedStream(ESCALATION))
                .tools(FAILING)
                .build();
        List<String> tokens = new CopyOnWriteArrayList<>();

        ChatResponse last = finish(agent.stream("Fix the build").onPartialResponse(tokens::add));

        assertThat(String.join("", tokens)).isEqualTo(String.join("", STUCK));
        assertThat(receipt(last).costUsd()).isEqualByComparingTo("0.0012");
    }

    @Test
    void aHealthyTurnStreamsLiveAndCancellingStopsTheModel() throws InterruptedException {
        rig.provider.enqueue(
                "weak-model",
                FakeReply.deltas("a", "b").stallAfter(1, new Gate()),
                FakeReply.deltas("a", "b").stallAfter(1, new Gate()));
        StreamingChatModel model = routedStream(ESCALATION);

        AiServices.create(Agent.class, model).stream("Hello")
                .onPartialResponseWithContext(
                        (text, context) -> context.streamingHandle().cancel())
                .ignoreErrors()
                .start();
        assertThat(receipts.take().outcome()).isEqualTo(Receipt.Result.CANCELLED);
        lastRequest("weak-model").awaitDisconnect();

        assertThat(JdkFlowAdapter.flowPublisherToFlux(model.chat("Hello")).blockFirst())
                .isEqualTo("a");
        assertThat(receipts.take().outcome()).isEqualTo(Receipt.Result.CANCELLED);
        lastRequest("weak-model").awaitDisconnect();
    }

    @Test
    void futuresAndPublishersCarryTheReceipt() throws InterruptedException {
        assertThat(receipt(routed(ESCALATION).chatAsync(ask("Hello")).join()).label())
                .isEqualTo("weak");
        assertThat(receipts.take().calls()).extracting(Receipt.Attempt::status).containsExactly(200, 200);

        Flux<ChatModelStreamingEvent> said = JdkFlowAdapter.flowPublisherToFlux(
                routedStream(Strategy.of("noop")).chat(ask("Hello")));
        List<ChatModelStreamingEvent> events = said.collectList().block();
        assertThat(events).hasSize(2).startsWith(new PartialResponse("OK"));
        assertThat(receipt(((CompleteResponse) events.getLast()).chatResponse()).calls())
                .isEmpty();
    }

    @Test
    void listenersSeeEveryCallWithTheCallersAttributesAndObservation() {
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(context -> true);
        List<String> heard = new CopyOnWriteArrayList<>();
        ChatModelListener listener = new ChatModelListener() {
            @Override
            public void onResponse(ChatModelResponseContext context) {
                heard.add(context.chatRequest().modelName() + " "
                        + context.attributes().get("user") + " "
                        + registry.getCurrentObservation().getContext().getName());
            }
        };
        ChatModel model = routed(
                TurnoutChatModel.builder(),
                FIRST_STRIKE,
                name -> openAi(name).listeners(List.of(listener)).build());
        ChatRequestOptions options =
                ChatRequestOptions.builder().addListenerAttribute("user", 7).build();

        Observation.createNotStarted("request", registry).observe(() -> model.chat(ask("It FAILED"), options));

        assertThat(heard).containsExactly("weak-model 7 request", "judge-model 7 request", "strong-model 7 request");
    }

    @Test
    void structuredOutputComesFromTheServedModel() {
        assertThat(AiServices.create(Agent.class, routed(FIRST_STRIKE)).sign("It FAILED; answer in JSON"))
                .isEqualTo(new Author("strong-model"));
        assertThat(lastRequest("strong-model")
                        .json()
                        .at("/response_format/json_schema/name")
                        .asString())
                .isEqualTo("Author");
        assertThat(lastRequest(Rig.JUDGE)
                        .json()
                        .at("/response_format/json_schema/schema/properties")
                        .has("escalate"))
                .isTrue();
    }

    @Test
    void anImageReachesTheJudgeAndTheAnswererButAModelsNameDoesNot() {
        rig.provider.enqueue(Rig.SIGHTED_JUDGE, FakeReply.text(Rig.HARD));
        UserMessage message = UserMessage.from(TextContent.from("Read this"), ImageContent.from("aGk=", "image/png"));

        ChatResponse response = routed(
                        TurnoutChatModel.builder(),
                        CAPABILITY,
                        name -> openAi(name.replace(Rig.JUDGE, Rig.SIGHTED_JUDGE))
                                .build())
                .chat(ChatRequest.builder()
                        .messages(message)
                        .modelName("other")
                        .temperature(0.25)
                        .build());

        assertThat(response.aiMessage().text()).isEqualTo("strong-model is done.");
        assertThat(receipt(response).changes()).singleElement().asString().contains("request's model");
        assertThat(lastRequest(Rig.SIGHTED_JUDGE).body())
                .contains("data:image/png;base64,aGk=")
                .doesNotContain("0.25");
        assertThat(lastRequest("strong-model").body()).contains("data:image/png;base64,aGk=", "0.25");
    }

    @Test
    void signedReasoningStaysWithItsModel() {
        ChatModel model = routed(
                TurnoutChatModel.builder(),
                ESCALATION,
                name -> AnthropicChatModel.builder()
                        .baseUrl(rig.providerUrl)
                        .apiKey("dummy")
                        .modelName(name)
                        .returnThinking(true)
                        .build());

        Result<String> result = agent(model, FAILING).work("Think, and fix the build");

        assertThat(texts(result)).isEqualTo(STUCK);
        assertThat(lastRequest("strong-model").reasoning()).hasSize(2);
        Receipt last = receipt(result.finalResponse());
        assertThat(last.changes()).containsExactly("dropped reasoning that another model wrote");
        assertThat(last.calls().getFirst().usage()).isEqualTo(new Usage(600, 400, 0, 0, 100, 0));
    }

    @Test
    void anOutageFallsBackOrThrowsTheModelsOwnException() {
        Receipt receipt = receipt(routed(WEAK_THEN_STRONG).chat(ask("An outage")));

        assertThat(receipt.fallbackActivated()).isTrue();
        assertThat(receipt.calls()).extracting(Receipt.Attempt::status).containsExactly(503, 200);
        assertThat(receipt(routed(ESCALATION).chat(ask("An overflow"))).label()).isEqualTo("strong");
        Strategy alone = WEAK_THEN_STRONG.with("fallbacks", List.of());
        assertThatThrownBy(() -> routed(alone).chat("An outage")).isInstanceOf(InternalServerException.class);
        assertThatThrownBy(() -> finish(AiServices.create(Agent.class, routedStream(alone)).stream("An outage")))
                .hasCauseInstanceOf(InternalServerException.class);
    }

    @Test
    void anAgentDelegates() throws Exception {
        try (Delegation delegation = delegation()) {
            Agent agent = AiServices.builder(Agent.class)
                    .chatModel(routed(WEAK_THEN_STRONG))
                    .toolProvider(new DelegateTaskTool(delegation))
                    .build();

            assertThat(agent.work("Delegate this").toolExecutions().getFirst().result())
                    .contains("child-model is done.");
            JsonNode offered = lastRequest("weak-model").json().at("/tools/0/function");
            assertThat(offered.path("description").asString())
                    .isEqualTo(delegation.tool().description());
            assertThat(offered.at("/parameters/properties/tasks/items/required/0")
                            .asString())
                    .isEqualTo("goal");
        }
    }
}
