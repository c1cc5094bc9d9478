package dev.turnout.routing.internal.strategy;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.internal.turn.TestRoute;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Tool;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Conversations, judges and failures for the strategies' tests. */
public final class Script {
    private final List<Message> messages;

    private Script(List<Message> messages) {
        this.messages = messages;
    }

    public static Script task(String text) {
        return new Script(List.of(Message.of(Role.USER, text)));
    }

    public static Script task() {
        return task("Fix the build.");
    }

    /** A history that differs from those of all other lengths. */
    public static Conversation turn(int number) {
        Script script = task();
        for (int i = 1; i < number; i++) {
            script = script.shell("make step" + i, "done");
        }
        return script.conversation();
    }

    public Script then(Message... more) {
        return new Script(Stream.concat(messages.stream(), Stream.of(more)).toList());
    }

    public Script user(String text) {
        return then(Message.of(Role.ASSISTANT, "Done."), Message.of(Role.USER, text));
    }

    public Script tool(String name, String arguments, String result) {
        String id = "call_" + messages.size();
        return then(
                new Message(Role.ASSISTANT, List.of(new Part.ToolCall(id, name, arguments))),
                new Message(Role.USER, List.of(new Part.ToolResult(id, result))));
    }

    public Script shell(String command, String result) {
        return tool("bash", Json.object().put("command", command).toString(), result);
    }

    public List<Message> messages() {
        return messages;
    }

    public Conversation conversation() {
        return new Conversation(messages, List.of(new Tool("bash", "Runs a command.", "{}")));
    }

    /** A model that gives these texts in order, and then keeps to the last. */
    public static TestRoute.Model says(String... texts) {
        AtomicInteger next = new AtomicInteger();
        return request -> Reply.of(texts[Math.min(next.getAndIncrement(), texts.length - 1)]);
    }

    /** A model that calls a tool, with new arguments each time. */
    public static TestRoute.Model working() {
        AtomicInteger next = new AtomicInteger();
        return request -> new Reply(
                new Message(
                        Role.ASSISTANT,
                        List.of(new Part.ToolCall("c", "bash", "{\"n\":" + next.incrementAndGet() + "}"))),
                StopReason.TOOL_CALLS,
                Usage.of(1, 1));
    }

    /** A model that reads a long prompt from its cache and says little. */
    public static TestRoute.Model cached() {
        return request ->
                new Reply(Message.of(Role.ASSISTANT, "ok"), StopReason.END_TURN, new Usage(0, 100_000, 0, 0, 10, 0));
    }

    public static TestRoute.Model fails(CallException.Kind kind, int status) {
        return request -> {
            throw new CallException(kind, status, "some_code", "the provider's own words");
        };
    }

    /** A capability verdict on a supported task. */
    public static String solves(double probability) {
        return """
                {"crux": "a flaky linker", "primary_rule": "SUP-1", "capability_boundary": "supported", "p_solve": %s}\
                """.formatted(probability);
    }

    /** Runs the turns in order, and gives the name of the target that served each. */
    public static List<String> served(TestRoute route, Script... turns) {
        return Stream.of(turns)
                .map(turn -> route.run(turn.conversation()).complete().label())
                .toList();
    }

    /** Runs the first turns of one session, and gives the name of the target that served each. */
    public static List<String> served(TestRoute route, int turns) {
        return IntStream.rangeClosed(1, turns)
                .mapToObj(number -> route.run(turn(number)).complete().label())
                .toList();
    }

    public static List<String> sources(TestRoute.Result result) {
        return result.complete().decisions().stream()
                .map(Decision::source)
                .filter(Objects::nonNull)
                .toList();
    }

    public static String reasons(TestRoute.Result result) {
        return result.complete().decisions().stream().map(Decision::reasoning).collect(Collectors.joining("\n"));
    }

    /** A route from its table's keys, as JSON without the outer braces and with single quotes. */
    public static TestRoute route(String keys) {
        return TestRoute.of("{" + keys.replace('\'', '"') + "}");
    }
}
