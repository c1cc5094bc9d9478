package dev.turnout.routing.internal.turn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Outcome;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.State;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Tool;
import dev.turnout.wire.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SessionsTest {
    static final State.Key<Integer> TURNS = new State.Key<>("turns", 1, Integer.class, 0);
    static final List<Tool> TOOLS = List.of(new Tool("ls", "Lists.", "{}"));
    static final Message OPENING = Message.of(Role.USER, "Hi");
    static final Message WEAK = Message.of(Role.ASSISTANT, "weak");

    /** Counts a session's turns, and gives the count as its reason. */
    final TestRoute route = TestRoute.of(
            turn -> Outcome.send(TestRoute.WEAK, "" + turn.state(TURNS).update(n -> n + 1)), Map.of());

    private Receipt anonymous(Message... messages) {
        return route.run(new Conversation(List.of(messages), TOOLS), Map.of("x-session-id", " "))
                .receipt();
    }

    private static String count(Receipt receipt) {
        return receipt.decisions().getFirst().reasoning();
    }

    private static Message user(String text) {
        return Message.of(Role.USER, text);
    }

    @Test
    void conversationsThatBeginAlikeStayApart() {
        anonymous(OPENING);
        anonymous(OPENING);
        Receipt refund = anonymous(OPENING, WEAK, user("refund"));
        Receipt exchange = anonymous(OPENING, WEAK, user("exchange"));
        Receipt refundAgain = anonymous(OPENING, WEAK, user("refund"), WEAK, user("yes"));

        assertThat(exchange.session()).isNotEqualTo(refund.session());
        assertThat(refundAgain.session()).isEqualTo(refund.session());
        assertThat(Stream.of(refund, exchange, refundAgain).map(SessionsTest::count))
                .containsExactly("2", "2", "3");
    }

    @Test
    void aRetryRejoinsItsOwnSession() {
        anonymous(OPENING);
        anonymous(OPENING);
        Receipt refund = anonymous(OPENING, WEAK, user("refund"));
        Receipt exchange = anonymous(OPENING, WEAK, user("exchange"));

        assertThat(anonymous(OPENING, WEAK, user("exchange")).session()).isEqualTo(exchange.session());
        assertThat(anonymous(OPENING, WEAK, user("refund")).session()).isEqualTo(refund.session());
    }

    @Test
    void aRewrittenOrSummarisedHistoryIsRecognised() {
        Part.ToolCall call = new Part.ToolCall("call_1", "ls", "{\"b\":\"é\",\"a\":1}");
        route.on(
                "weak",
                request -> new Reply(
                        new Message(Role.ASSISTANT, List.of(new Part.Reasoning("hm", null), call)),
                        StopReason.TOOL_CALLS,
                        null));
        Message echoed = new Message(
                Role.ASSISTANT,
                List.of(new Part.Text(""), new Part.ToolCall("call_1", "ls", "{\"a\": 1, \"b\": \"\\u00e9\"}")));
        Message result = new Message(Role.USER, List.of(new Part.ToolResult("call_1", "a.py")));
        Message otherCall = new Message(Role.ASSISTANT, List.of(new Part.ToolCall("call_1", "ls", "{}")));
        String session = anonymous(OPENING).session();

        assertThat(anonymous(OPENING, echoed, result).session()).isEqualTo(session);
        assertThat(anonymous(user("Summary: we said hi."), echoed, result).session())
                .isEqualTo(session);
        assertThat(anonymous(user("Something else"), otherCall, result).session())
                .isNotEqualTo(session);
    }

    @Test
    void oneCallerCannotContinueAnothersSession() {
        Receipt first = route.run(Conversation.of(OPENING), "ann", null).receipt();

        assertThat(route.run(Conversation.of(OPENING, WEAK, user("more")), "bob", null)
                        .receipt()
                        .session())
                .isNotEqualTo(first.session());
    }

    @Test
    void subAgentsMaintenanceAndIdleTimeLeaveTheMainAgentsStateAlone() {
        Conversation work = new Conversation(List.of(OPENING), TOOLS);
        assertThat(count(route.run(work).receipt())).isEqualTo("1");

        assertThat(count(route.run(work, Map.of("x-session-id", "s", "x-claude-code-agent-id", "a"))
                        .receipt()))
                .isEqualTo("1");
        assertThat(count(route.run(work, Map.of("x-session-id", "s", "x-switchyard-is-subagent", "yes"))
                        .receipt()))
                .isEqualTo("1");
        route.run(Conversation.of(user("Write a title")));
        route.run(work, Map.of("x-session-id", "s", "x-claude-code-request-class", "compaction"));
        route.advance(Duration.ofMinutes(59));
        assertThat(count(route.run(work).receipt())).isEqualTo("2");

        route.advance(Duration.ofMinutes(61));
        assertThat(count(route.run(work).receipt())).isEqualTo("1");
    }

    @Test
    void anotherReplicaWaitsForLaterWorkUntilItsLeaseLapses() {
        CompletableFuture<Void> judge = new CompletableFuture<>();
        Semaphore routing = new Semaphore(0);
        TestRoute slow = TestRoute.of(
                turn -> {
                    State<Integer> state = turn.state(TURNS);
                    routing.release();
                    int seen = state.get();
                    turn.later(() -> {
                        judge.join();
                        state.update(n -> n + 1);
                    });
                    return Outcome.send(TestRoute.WEAK, "" + seen);
                },
                Map.of());
        TestRoute.Result stuck = slow.run(Conversation.of(OPENING));
        slow.restart(store -> store);

        CompletableFuture<TestRoute.Result> next =
                CompletableFuture.supplyAsync(() -> slow.run(Conversation.of(OPENING)));
        routing.acquireUninterruptibly(2);
        assertThat(next).isNotDone();
        slow.advance(Duration.ofSeconds(11));
        assertThat(count(next.join().receipt())).isEqualTo("0");

        judge.complete(null);
        stuck.complete();
        assertThat(count(slow.run(Conversation.of(OPENING)).receipt()))
                .as("only the verdict that kept its lease")
                .isEqualTo("1");
    }

    @Test
    void theBaselineCreditsTheStrongModelWithTheCacheItWouldHaveHad() {
        AtomicLong prompt = new AtomicLong(10_000);
        route.on("weak", request -> new Reply(WEAK, StopReason.END_TURN, Usage.of(prompt.getAndAdd(1000), 100)));

        assertThat(route.run(Conversation.of(OPENING)).receipt().baselineCostUsd())
                .isEqualByComparingTo("0.105");
        assertThat(route.run(Conversation.of(OPENING)).receipt().baselineCostUsd())
                .isEqualByComparingTo("0.025");
        route.advance(Duration.ofMinutes(6));
        assertThat(route.run(Conversation.of(OPENING)).receipt().baselineCostUsd())
                .isEqualByComparingTo("0.125");
    }

    @Test
    void theReceiptKeepsItsPublishedForm() {
        route.on("weak", request -> new Reply(WEAK, StopReason.END_TURN, new Usage(1, 2, 3, 4, 5, 0)));
        Receipt receipt = route.run(Conversation.of(OPENING)).receipt();

        assertThat(receipt.toJson()).isEqualTo("""
                {"version":1,"id":"%s","time":"2026-10-22T09:30:00.000Z","key":null,"session":"s","agent":null,\
                "parent_id":null,"route_id":"auto","backend":"test","outcome":"answered","complete":true,"label":"weak",\
                "provider":"test","model":"weak-model","reasoning_effort":null,"service_tier":"normal",\
                "fallback_activated":false,"decisions":[{"selected_model":"weak","reasoning":"1"}],\
                "calls":[{"purpose":"answer","label":"weak","provider":"test","model":"weak-model","status":200,\
                "latency_ms":0,"usage":{"input":1,"cache_read":2,"cache_write":3,"cache_write_1h":4,"output":5,\
                "reasoning":0},"cost_usd":0.00003795,"cost_source":"config"}],"changes":[],"cost_usd":0.00003795,\
                "known_cost_usd":0.00003795,"baseline_cost_usd":0.0003795}""".formatted(receipt.id()));
        assertThat(Receipt.fromJson(receipt.toJson())).isEqualTo(receipt);
    }
}
