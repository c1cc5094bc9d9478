package dev.turnout.routing.internal.turn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Outcome;
import dev.turnout.routing.State;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interleaved conversations that name no session each see the state of their own past, and of nobody else's. */
class SessionPropertyTest {
    /** The user's messages that a conversation has seen. */
    private static final State.Key<String> PAST = new State.Key<>("past", 1, String.class, "");

    private record Client(List<Message> history, String past, boolean clock, boolean slides) {}

    private static String lastInput(Conversation conversation) {
        Message last = conversation.messages().getLast();
        return last.parts(Part.ToolResult.class).stream()
                .map(Part.ToolResult::text)
                .findFirst()
                .orElse(last.text());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void eachContinuesTheStateOfItsOwnReply(int seed) {
        Random random = new Random(seed);
        // The state changes after the answer, as with a judge. A retry replaces its change.
        TestRoute route = TestRoute.of(
                turn -> {
                    String input = " " + lastInput(turn.conversation());
                    String past = turn.state(PAST).get();
                    String before = past.endsWith(input) ? past.substring(0, past.length() - input.length()) : past;
                    turn.later(() -> turn.state(PAST).update(unused -> before + input));
                    return Outcome.send(TestRoute.WEAK, "past:" + before);
                },
                Map.of());
        // Every conversation gets the same few replies, and every call the same id.
        route.on(
                "weak",
                request -> Math.floorMod(lastInput(request.conversation()).hashCode(), 3) == 0
                        ? Reply.of("Done.")
                        : new Reply(
                                new Message(Role.ASSISTANT, List.of(new Part.ToolCall("call_0", "ls", "{}"))),
                                StopReason.TOOL_CALLS,
                                null));
        List<Client> clients = new ArrayList<>();
        List<Client> earlier = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            if (clients.isEmpty() || random.nextInt(25) == 0) {
                clients.add(new Client(List.of(), "", random.nextBoolean(), random.nextBoolean()));
            }
            if (!earlier.isEmpty() && random.nextInt(15) == 0) {
                clients.add(earlier.get(random.nextInt(earlier.size())));
            }
            int at = random.nextInt(clients.size());
            Client client = clients.get(at);
            List<Message> history = new ArrayList<>(client.history());
            if (history.size() > 8 && random.nextInt(6) == 0) {
                history.subList(0, history.size() - 3).clear();
                history.addFirst(Message.of(Role.USER, "This session is being continued: " + step));
            }
            boolean called = !history.isEmpty()
                    && !history.getLast().parts(Part.ToolCall.class).isEmpty();
            history.add(
                    called
                            ? new Message(Role.USER, List.of(new Part.ToolResult("call_0", "m" + step)))
                            : Message.of(Role.USER, "m" + step));
            if (client.slides() && history.size() > 7) {
                history.subList(0, history.size() - 7).clear();
            }
            TestRoute.Result result;
            do {
                List<Message> sent = new ArrayList<>(history);
                sent.addFirst(
                        Message.of(Role.SYSTEM, "Be good." + (client.clock() ? " It is " + random.nextInt() : "")));
                result = route.run(new Conversation(sent, SessionsTest.TOOLS), Map.of());
                assertThat(result.complete().decisions().getFirst().reasoning())
                        .as("step %d", step)
                        .isEqualTo("past:" + client.past());
            } while (random.nextInt(10) == 0);
            history.add(result.reply().message());
            clients.set(at, new Client(history, client.past() + " m" + step, client.clock(), client.slides()));
            earlier.add(clients.get(at));
        }
    }

    @Test
    void aStrangerWithTheSameLastCallGetsNothing() {
        Message call = new Message(Role.ASSISTANT, List.of(new Part.ToolCall("call_0", "ls", "{}")));
        TestRoute route = TestRoute.of(turn -> Outcome.send(TestRoute.WEAK, "only"), Map.of())
                .on("weak", request -> new Reply(call, StopReason.TOOL_CALLS, null));
        String first = route.run(Conversation.of(Message.of(Role.USER, "Mine")), Map.of())
                .receipt()
                .session();

        assertThat(route.run(
                                Conversation.of(Message.of(Role.USER, "Theirs"), call, Message.of(Role.USER, "Go on")),
                                Map.of())
                        .receipt()
                        .session())
                .isNotEqualTo(first);
    }
}
