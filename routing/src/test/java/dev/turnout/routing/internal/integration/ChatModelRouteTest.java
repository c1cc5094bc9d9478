package dev.turnout.routing.internal.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChatModelRouteTest {
    private static final Strategy ESCALATION = Strategy.escalation("weak", "strong", "judge");
    private static final Strategy WITH_SPARE =
            Strategy.of("passthrough").with("target", "weak").with("fallbacks", List.of("strong"));
    private static final FrameworkRequest HELLO =
            new FrameworkRequest(Conversation.of(Message.of(Role.USER, "Hello")), "s", null, false, List.of());

    private final BlockingQueue<Receipt> receipts = new LinkedBlockingQueue<>();
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void aDiscardedReplyIsPaidForAndNeverHeard() {
        ChatModelTurn.Ending<String> ending =
                run(ESCALATION.with("escalation.confirmations", 1), ChatModelRouteTest::answer);

        assertThat(heard).containsExactly("strong");
        assertThat(ending.receipt().calls())
                .extracting(Receipt.Attempt::purpose)
                .containsExactly(Receipt.Purpose.DISCARDED, Receipt.Purpose.JUDGE, Receipt.Purpose.ANSWER);
        assertThat(ending.receipt().costUsd()).isEqualByComparingTo("0.0036");
    }

    @Test
    void theListenerGetsTheReceiptOnceTheBackgroundJudgeIsBack() throws Exception {
        CompletableFuture<ChatModelCall<String, String>> judge = new CompletableFuture<>();
        ChatModelTurn.Ending<String> ending = run(ESCALATION, call -> {
            if (call.judge()) {
                judge.complete(call);
            } else {
                answer(call);
            }
        });
        assertThat(ending.receipt().complete()).isFalse();
        assertThat(receipts).isEmpty();

        answer(judge.get());

        assertThat(receipts.take().calls()).extracting(Receipt.Attempt::label).containsExactly("weak", "judge");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            503 | overloaded                                          | strong | ANSWERED
            429 | slow down                                           | strong | ANSWERED
            429 | 429: {"error": {"code": "usage_limit_reached"}}     |        | REFUSED
            401 | bad key                                             |        | FAILED
            400 | prompt is too long: 300000 tokens > 200000 maximum  | strong | ANSWERED
            """)
    void onlyAnOutageOrAnOverflowChangesTheModel(int status, String text, String label, Receipt.Result result) {
        Receipt receipt =
                run(WITH_SPARE, weak(call -> call.refuse(status, text, null))).receipt();

        assertThat(receipt.label()).isEqualTo(label);
        assertThat(receipt.outcome()).isEqualTo(result);
        assertThat(receipt.calls().getFirst().costUsd()).isZero();
    }

    @Test
    void aStreamThatBreaksAfterItsOutputBeganFailsWithTheModelsOwnExceptionAtAnUnknownCost() {
        RuntimeException broken = new UncheckedIOException(new IOException("reset"));
        ChatModelTurn.Ending<String> ending = run(WITH_SPARE, weak(call -> {
            call.emit("half", true);
            call.fail(broken);
        }));

        assertThat(((ChatModelTurn.Failed<String>) ending).cause()).isSameAs(broken);
        assertThat(heard).containsExactly("half");
        assertThat(ending.receipt().costUsd()).isNull();
    }

    @Test
    void anInterruptCancelsTheCallAndStartsNoOther() {
        Strategy judgedFirst = Strategy.of("llm_classifier")
                .with("weak_target", "weak")
                .with("strong_target", "strong")
                .with("classifier_target", "judge")
                .with("base_threshold", 0.5);
        List<String> stopped = new ArrayList<>();

        Receipt receipt = run(judgedFirst, call -> {
                    call.onCancel(() -> stopped.add(call.target().name()));
                    Thread.currentThread().interrupt();
                })
                .receipt();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(stopped).containsExactly("judge");
        assertThat(receipt.outcome()).isEqualTo(Receipt.Result.CANCELLED);
        assertThat(receipt.calls()).extracting(Receipt.Attempt::label).containsExactly("judge");
    }

    @Test
    void aKeyThatWouldHaveNoEffectIsRefused() {
        assertThatThrownBy(() -> host(ESCALATION.with("escalation.confirmation", 3)))
                .hasMessageContainingAll("escalation.confirmation", "confirmations");
        assertThatThrownBy(() -> host(ESCALATION.with("max_output_tokens", 9)))
                .hasMessageContaining("set this on the model");
    }

    private ChatModelTurn.Ending<String> run(Strategy strategy, Consumer<ChatModelCall<String, String>> models) {
        return host(strategy).begin(HELLO, models, receipts::add).run(heard::add);
    }

    private static ChatModelRoute host(Strategy strategy) {
        Price price = Price.of(BigDecimal.ONE, BigDecimal.TWO);
        return new ChatModelRoute(
                strategy.settings(),
                Stream.of("weak", "strong", "judge")
                        .map(name -> new ChatModelRoute.Model(name, null, "fake", price))
                        .toList(),
                warning -> {});
    }

    private static Consumer<ChatModelCall<String, String>> weak(Consumer<ChatModelCall<String, String>> behaviour) {
        return call -> (call.target().name().equals("weak")
                        ? behaviour
                        : (Consumer<ChatModelCall<String, String>>) ChatModelRouteTest::answer)
                .accept(call);
    }

    private static void answer(ChatModelCall<String, String> call) {
        String text = call.judge()
                ? "{\"escalate\": true, \"reason\": \"stuck\"}"
                : call.target().name();
        call.emit(text, true);
        call.complete(text, new Reply(Message.of(Role.ASSISTANT, text), StopReason.END_TURN, Usage.of(1000, 100)));
    }
}
