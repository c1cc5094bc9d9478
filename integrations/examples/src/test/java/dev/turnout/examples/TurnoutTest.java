package dev.turnout.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.engine.Turnout;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TurnoutTest extends Rigged {
    private static final Request HELLO = Request.of(Conversation.of(Message.of(Role.USER, "Hello")));

    @TempDir
    Path home;

    private Turnout.Builder builder() {
        return Turnout.builder()
                .environment(Map.of(
                        "OPENAI_API_KEY",
                        "dummy",
                        "TURNOUT_HOME",
                        home.toString(),
                        "TEAM",
                        "team-secret-0123456789",
                        "TURNOUT_KEY",
                        "team-secret-0123456789"))
                .onReceipt(receipts::add);
    }

    private Turnout.Builder inCode(String model) {
        return builder()
                .with("targets.only.price", Map.of("input", 1, "output", 2))
                .client("fake", Format.OPENAI_CHAT, rig.providerUrl, "OPENAI_API_KEY")
                .target("only", "fake", model)
                .route("v1.5", Strategy.of("passthrough").with("target", "only"));
    }

    private static List<String> loop(Turnout.Route route) throws CallException {
        List<Message> history = new ArrayList<>(List.of(Message.of(Role.USER, "Fix the build")));
        List<Tool> tools = List.of(new Tool("run_tests", "Runs the tests", "{\"type\": \"object\"}"));
        List<String> heard = new ArrayList<>();
        while (history.getLast().role() == Role.USER) {
            StringBuilder text = new StringBuilder();
            Message reply = route.stream(Request.of(new Conversation(history, tools)), text::append)
                    .reply()
                    .message();
            heard.add(text.toString());
            history.add(reply);
            reply.parts(Part.ToolCall.class)
                    .forEach(call -> history.add(
                            new Message(Role.USER, List.of(new Part.ToolResult(call.id(), "FAILED test_sum")))));
        }
        return heard;
    }

    @Test
    void aRoutesFileEscalatesAndClosingWaitsForTheLastJudge() throws CallException {
        Turnout closed;
        try (Turnout turnout = builder().routes(rig.routes).open()) {
            closed = turnout;
            assertThat(loop(turnout.route("auto"))).isEqualTo(STUCK);
            assertThat(loop(turnout.route("auto").session("a"))).isEqualTo(STUCK);
            assertThat(loop(turnout.route("auto").session("a")).getFirst()).isEqualTo("strong-model tries.");
            assertThat(turnout.route("auto").call(HELLO).receipt().label()).isEqualTo("weak");
            assertThatThrownBy(() -> turnout.route("atuo")).hasMessageContaining("auto");
        }

        assertThat(receipts).hasSize(16).allMatch(Receipt::complete);
        assertThat(List.copyOf(receipts).getLast().calls())
                .extracting(Receipt.Attempt::status)
                .containsExactly(200, 200);
        assertThat(home.resolve("turnout.db")).exists();
        assertThatThrownBy(() -> closed.route("auto").call(HELLO)).hasMessage("this Turnout is closed");
    }

    @Test
    void aKeysAllowanceHoldsInProcessToo() throws Exception {
        Map<String, Object> key =
                Map.of("secret_env", "TEAM", "allowances", List.of(Map.of("window", "day", "usd", 0)));
        try (Turnout turnout = inCode("unpaid-model").with("keys.team", key).open()) {
            assertThatThrownBy(() -> turnout.route("v1.5").call(HELLO))
                    .isInstanceOfSatisfying(
                            CallException.class, e -> assertThat(e.kind()).isEqualTo(CallException.Kind.LIMIT));
        }

        assertThat(receipts.take().key()).isEqualTo("team");
        assertThat(rig.provider.requests("unpaid-model")).isEmpty();
    }

    @Test
    void anInterruptOrAThrowingListenerCancelsTheCall() throws Exception {
        rig.provider.always("slow-model", FakeReply.deltas("a", "b").stallAfter(1, new Gate()));
        try (Turnout turnout = inCode("slow-model").open()) {
            Turnout.Route route = turnout.route("v1.5");

            assertThatThrownBy(() ->
                            route.stream(HELLO, text -> Thread.currentThread().interrupt()))
                    .isInstanceOfSatisfying(
                            CallException.class, e -> assertThat(e.kind()).isEqualTo(CallException.Kind.CANCELLED));
            assertThat(Thread.interrupted()).isTrue();
            assertThatThrownBy(() -> route.stream(HELLO, text -> {
                        throw new IllegalStateException("enough");
                    }))
                    .hasMessage("enough");

            assertThat(complete(2)).allMatch(receipt -> receipt.outcome() == Receipt.Result.CANCELLED);
            lastRequest("slow-model").awaitDisconnect();
        }
    }

    @Test
    void aFaultInTheSettingsIsNamed() {
        assertThatThrownBy(
                        () -> inCode("m").with("targets.only.context_windw", 1).open())
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("context_window");
        assertThatThrownBy(() -> inCode("m").routes(rig.routes).open()).hasMessageContaining("one or the other");
        assertThatThrownBy(() -> builder().open()).hasMessageContaining(home.resolve("routes.toml") + ": no such file");
    }
}
