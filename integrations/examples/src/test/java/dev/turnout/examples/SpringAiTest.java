package dev.turnout.examples;

import static dev.turnout.routing.Receipt.Purpose.ANSWER;
import static dev.turnout.routing.Receipt.Purpose.DISCARDED;
import static dev.turnout.routing.Receipt.Purpose.JUDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.openai.errors.InternalServerException;
import dev.turnout.delegation.Delegation;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.springai.DelegateTaskTool;
import dev.turnout.springai.TurnoutChatModel;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Usage;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.anthropic.AnthropicChatModel;
import org.springframework.ai.anthropic.AnthropicChatOptions;
import org.springframework.ai.chat.client.AdvisorParams;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.observation.ChatModelObservationContext;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.util.MimeTypeUtils;
import reactor.core.publisher.Flux;

class SpringAiTest extends Rigged {
    record Author(String model) {}

    record Tests(Supplier<String> outcome) {
        @Tool(name = "run_tests", description = "Runs the tests")
        public String run() {
            return outcome.get();
        }
    }

    private static final Tests FAILING = new Tests(() -> "FAILED test_sum");

    private static OpenAiChatModel.Builder openAi(String model) {
        return OpenAiChatModel.builder()
                .options(OpenAiChatOptions.builder()
                        .baseUrl(model.equals("auto") ? rig.gatewayUrl : rig.providerUrl)
                        .apiKey("dummy")
                        .maxRetries(0)
                        .model(model)
                        .build());
    }

    private ChatModel routed(Strategy strategy, Function<String, ChatModel> models) {
        TurnoutChatModel.Builder builder = TurnoutChatModel.builder();
        Stream.of("weak", "strong", "judge")
                .forEach(name ->
                        builder.target(name, models.apply(name + "-model")).price(name, PRICE));
        return builder.strategy(strategy).onReceipt(receipts::add).build();
    }

    private ChatClient client(Strategy strategy) {
        return ChatClient.create(routed(strategy, name -> openAi(name).build()));
    }

    private static Receipt receipt(ChatResponse response) {
        return response.getMetadata().get(TurnoutChatModel.RECEIPT);
    }

    /** What the model said on each turn, as the last request's history and its answer have it. */
    private static List<String> turns(ChatClient client) {
        String last = client.prompt("Fix the build").tools(FAILING).call().content();
        return Stream.concat(
                        lastRequest("strong-model").texts().stream().filter(text -> text.endsWith("tries.")),
                        Stream.of(last))
                .toList();
    }

    @Test
    void aClientEscalatesOnTheSameTurnAsThroughTheGateway() throws InterruptedException {
        assertThat(turns(client(ESCALATION)))
                .isEqualTo(turns(ChatClient.create(openAi("auto").build())))
                .isEqualTo(STUCK);

        Receipt turning = complete(5).stream()
                .filter(each -> each.calls().size() == 3)
                .findFirst()
                .orElseThrow();
        assertThat(purposes(turning)).containsExactly(DISCARDED, JUDGE, ANSWER);
        assertThat(turning.calls()).allMatch(call -> new Usage(600, 400, 0, 0, 100, 0).equals(call.usage()));
        assertThat(turning.costUsd()).isEqualByComparingTo("0.0036");
        assertThat(turning.provider()).isEqualTo("openai");
    }

    @Test
    void concurrentConversationsKeepSeparateState() throws Exception {
        ChatClient client = client(ESCALATION);

        assertSeparate(
                () -> client.prompt("Fix the build").tools(FAILING).call().content(),
                () -> client.prompt("Fix the build")
                        .tools(new Tests(() -> "4 passed"))
                        .call()
                        .content());
    }

    @Test
    void aSubAgentsEscalationLeavesItsParentAlone() {
        ChatClient client = client(ESCALATION);
        Tests subAgent =
                new Tests(() -> client.prompt("Fix it").tools(FAILING).call().content());

        String answer = client.prompt("Fix the build").tools(subAgent).call().content();

        assertThat(lastRequest("weak-model").toolResults().getLast().text()).contains("strong-model is done.");
        assertThat(answer).isEqualTo("weak-model is done.");
    }

    @Test
    void aNamedSessionKeepsTheStateWhenTheHistoryIsGone() {
        ChatClient client = client(FIRST_STRIKE);
        Map<String, Object> session = Map.of(TurnoutChatModel.SESSION, 7);
        client.prompt("It FAILED").toolContext(session).call().content();

        assertThat(client.prompt("Go on").toolContext(session).call().content()).isEqualTo("strong-model is done.");
        assertThat(client.prompt("Go on").call().content()).isEqualTo("weak-model is done.");
    }

    @Test
    void onlyServedTokensAreStreamed() {
        List<ChatResponse> chunks = client(ESCALATION).prompt("Fix the build").tools(FAILING).stream()
                .chatResponse()
                .collectList()
                .block();

        assertThat(String.join(
                        "",
                        chunks.stream()
                                .map(ChatResponse::getResult)
                                .filter(Objects::nonNull)
                                .map(result ->
                                        Objects.toString(result.getOutput().getText(), ""))
                                .toList()))
                .isEqualTo(String.join("", STUCK));
        assertThat(receipt(chunks.getLast()).costUsd()).isEqualByComparingTo("0.0012");
        assertThat(client(Strategy.of("noop")).prompt("Hello").stream()
                        .content()
                        .collectList()
                        .block())
                .containsExactly("OK");
    }

    /** The subscription is watched, not the socket: Spring AI's model often leaves that open, even without a router. */
    @Test
    void aHealthyTurnStreamsLiveAndCancellingReachesTheModel() throws InterruptedException {
        Gate rest = new Gate();
        rig.provider.enqueue("weak-model", FakeReply.repeat("a", 50).stallAfter(20, rest));
        CountDownLatch cancelled = new CountDownLatch(1);
        ChatModel routed = routed(ESCALATION, name -> watched(openAi(name).build(), cancelled));

        assertThat(ChatClient.create(routed).prompt("Hello").stream().content().blockFirst())
                .isEqualTo("a");

        assertThat(cancelled.await(30, TimeUnit.SECONDS)).isTrue();
        assertThat(receipts.take().outcome()).isEqualTo(Receipt.Result.CANCELLED);
        rest.open();
    }

    private static ChatModel watched(ChatModel model, CountDownLatch cancelled) {
        return new ChatModel() {
            @Override
            public ChatOptions getOptions() {
                return model.getOptions();
            }

            @Override
            public ChatResponse call(Prompt prompt) {
                return model.call(prompt);
            }

            @Override
            public Flux<ChatResponse> stream(Prompt prompt) {
                return model.stream(prompt).doOnCancel(cancelled::countDown);
            }
        };
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyCallIsObservedUnderTheClients(boolean streamed) {
        List<String> observed = new CopyOnWriteArrayList<>();
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return context instanceof ChatModelObservationContext;
            }

            @Override
            public void onStart(Observation.Context context) {
                Observation.ContextView root = context;
                while (root.getParentObservation() != null) {
                    root = root.getParentObservation().getContextView();
                }
                observed.add(((ChatModelObservationContext) context)
                                .getRequest()
                                .getOptions()
                                .getModel() + " in " + root.getName());
            }
        });
        ChatModel model = routed(
                FIRST_STRIKE, name -> openAi(name).observationRegistry(registry).build());
        ChatClient.ChatClientRequestSpec request =
                ChatClient.create(model, registry).prompt("It FAILED");

        ChatResponse response = streamed
                ? request.stream().chatResponse().blockLast()
                : request.call().chatResponse();

        assertThat(receipt(response).label()).isEqualTo("strong");
        assertThat(observed)
                .isEqualTo(Stream.of("weak", "judge", "strong")
                        .map(name -> name + "-model in spring.ai.chat.client")
                        .toList());
    }

    @Test
    void structuredOutputComesFromTheServedModel() {
        Author author = client(FIRST_STRIKE)
                .prompt("It FAILED; answer in JSON")
                .advisors(AdvisorParams.ENABLE_NATIVE_STRUCTURED_OUTPUT)
                .call()
                .entity(Author.class);

        assertThat(author).isEqualTo(new Author("strong-model"));
        String properties = "/response_format/json_schema/schema/properties";
        assertThat(lastRequest("strong-model").json().at(properties).has("model"))
                .isTrue();
        assertThat(lastRequest(Rig.JUDGE).json().at(properties).has("escalate")).isTrue();
    }

    @Test
    void anImageReachesTheJudgeAndTheAnswererButAModelsNameDoesNot() {
        rig.provider.enqueue(Rig.SIGHTED_JUDGE, FakeReply.text(Rig.HARD));

        ChatResponse response = ChatClient.create(routed(
                        CAPABILITY,
                        name -> openAi(name.replace(Rig.JUDGE, Rig.SIGHTED_JUDGE))
                                .build()))
                .prompt()
                .user(user -> user.text("Read this")
                        .media(MimeTypeUtils.IMAGE_PNG, new ByteArrayResource(new byte[] {'h', 'i'})))
                .options(ChatOptions.builder().model("other").temperature(0.25))
                .call()
                .chatResponse();

        assertThat(response.getResult().getOutput().getText()).isEqualTo("strong-model is done.");
        assertThat(receipt(response).changes()).singleElement().asString().contains("request's model");
        assertThat(lastRequest(Rig.SIGHTED_JUDGE).body())
                .contains("data:image/png;base64,aGk=")
                .doesNotContain("0.25");
        assertThat(lastRequest("strong-model").body()).contains("data:image/png;base64,aGk=", "0.25");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void signedReasoningStaysWithItsModel(boolean streamed) {
        ChatModel model = routed(
                ESCALATION,
                name -> AnthropicChatModel.builder()
                        .options(AnthropicChatOptions.builder()
                                .baseUrl(rig.provider.url())
                                .apiKey("dummy")
                                .model(name)
                                .build())
                        .build());
        ChatClient.ChatClientRequestSpec request =
                ChatClient.create(model).prompt("Think, and fix the build").tools(FAILING);

        Receipt last = receipt(
                streamed
                        ? request.stream().chatResponse().blockLast()
                        : request.call().chatResponse());

        assertThat(last.label()).isEqualTo("strong");
        assertThat(lastRequest("strong-model").reasoning()).hasSize(2);
        assertThat(last.changes()).containsExactly("dropped reasoning that another model wrote");
        assertThat(last.calls().getFirst().usage()).isEqualTo(new Usage(600, 400, 0, 0, 100, 0));
    }

    @Test
    void anOutageFallsBackOrThrowsTheModelsOwnException() {
        Receipt receipt = receipt(client(WEAK_THEN_STRONG).prompt("An outage").stream()
                .chatResponse()
                .blockLast());

        assertThat(receipt.fallbackActivated()).isTrue();
        assertThat(receipt.calls()).extracting(Receipt.Attempt::status).containsExactly(503, 200);
        assertThat(client(ESCALATION).prompt("An overflow").call().content()).isEqualTo("strong-model is done.");
        ChatModel alone = routed(
                WEAK_THEN_STRONG.with("fallbacks", List.of()),
                name -> openAi(name).build());
        assertThatThrownBy(() -> alone.call(new Prompt("An outage"))).isInstanceOf(InternalServerException.class);
        assertThatThrownBy(() -> alone.stream("An outage").blockLast()).hasStackTraceContaining("overloaded");
    }

    @Test
    void aClientDelegates() throws Exception {
        try (Delegation delegation = delegation()) {
            client(WEAK_THEN_STRONG)
                    .prompt("Delegate this")
                    .tools(new DelegateTaskTool(delegation))
                    .call()
                    .content();

            assertThat(lastRequest("weak-model").toolResults().getFirst().text())
                    .contains("child-model is done.");
        }
    }
}
