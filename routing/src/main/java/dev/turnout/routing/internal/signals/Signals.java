package dev.turnout.routing.internal.signals;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.request.BuiltInTools;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the last few tool calls and results show. Only those are read, however long the conversation. */
public final class Signals {
    /** A shorter conversation has not had time to stall. */
    private static final int STALL_MESSAGES = 8;

    /** How many messages may lie between a call and its result. */
    private static final int CALL_REACH = 9;

    private final List<Part.ToolCall> calls = new ArrayList<>();
    private final List<ToolActivity> activities = new ArrayList<>();

    /** Newest first. */
    private final List<ResultSignal> results = new ArrayList<>();

    private int depth;

    private Signals() {}

    public static Signals of(List<Message> messages, int window, ToolSemantics tools) {
        Signals signals = new Signals();
        Map<Part.ToolCall, ToolAction> actions = new HashMap<>();
        Function<Part.ToolCall, ToolAction> classify = call -> actions.computeIfAbsent(call, tools::classify);
        for (int i = messages.size() - 1; i >= 0 && !signals.full(window); i--) {
            signals.read(messages.subList(0, i + 1), BuiltInTools.asCalls(messages.get(i)), window, classify);
        }
        return signals;
    }

    private boolean full(int window) {
        return calls.size() >= window && results.size() >= window && depth >= STALL_MESSAGES;
    }

    private void read(
            List<Message> earlier, Message message, int window, Function<Part.ToolCall, ToolAction> classify) {
        boolean speaks = message.parts().isEmpty();
        for (Part part : message.parts().reversed()) {
            if (part instanceof Part.ToolResult result) {
                depth++;
                if (results.size() < window && (result.error() || !result.text().isBlank())) {
                    results.add(new ResultSignal(
                            result, callOf(result, earlier).map(classify).orElse(ToolAction.UNKNOWN)));
                }
                continue;
            }
            speaks = true;
            if (part instanceof Part.ToolCall call && calls.size() < window) {
                calls.add(call);
                activities.add(classify.apply(call).activity());
            }
        }
        if (speaks && !message.role().instructs()) {
            depth++;
        }
    }

    private static Optional<Part.ToolCall> callOf(Part.ToolResult result, List<Message> earlier) {
        return earlier.reversed().stream()
                .limit(CALL_REACH)
                .flatMap(message -> BuiltInTools.asCalls(message).parts(Part.ToolCall.class).stream())
                .filter(call -> call.id().equals(result.callId()))
                .findFirst();
    }

    /** The worst failure: 0 for none, 0.3 for a bad exit status, 0.7 for an error, 1 for exhausted memory. */
    public double severity() {
        return results.stream().mapToDouble(ResultSignal::severity).max().orElse(0);
    }

    public boolean critical() {
        return severity() >= ResultSignal.CRITICAL;
    }

    /** The share of changes among the calls that change, read or plan. */
    public double production() {
        int changes = count(ToolActivity.MUTATE);
        return changes == 0 ? 0 : (double) changes / (changes + looks());
    }

    /** Reading or planning, and changing nothing. */
    public boolean exploring() {
        return stalled() && looks() > 0;
    }

    /** Not even reading or planning. */
    public boolean spinning() {
        return stalled() && looks() == 0;
    }

    /** From -1 for routine production to 1 for deep trouble. */
    public double score() {
        return Math.tanh(0.5 * (severity() / ResultSignal.HARD + (stalled() ? 1 : 0) - production()));
    }

    public boolean repeatedFailure() {
        List<ResultSignal> failed = results.stream()
                .filter(result -> result.severity() >= ResultSignal.HARD)
                .toList();
        return failed.size() > 1
                && failed.stream().map(ResultSignal::signature).distinct().count() < failed.size();
    }

    /** Whether tests have passed since the latest failure. */
    public boolean testsPassed() {
        return results.stream().takeWhile(result -> result.severity() == 0).anyMatch(ResultSignal::testsPassed);
    }

    /** Whether the latest results are all clean, and this reply goes on with calls that were not just made. */
    public boolean progressingWith(Message reply) {
        List<Part.ToolCall> next = BuiltInTools.asCalls(reply).parts(Part.ToolCall.class);
        List<List<String>> made = Stream.concat(calls.stream(), next.stream())
                .map(call -> List.of(call.name(), call.arguments()))
                .toList();
        return !results.isEmpty()
                && results.stream().allMatch(ResultSignal::clean)
                && !next.isEmpty()
                && Set.copyOf(made).size() == made.size();
    }

    /** The signals in words, none of which come from the conversation. */
    public String describe() {
        List<String> seen = results.stream()
                .flatMap(result -> result.kinds().stream())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        if (stalled()) {
            seen.add(exploring() ? "reading without changing anything" : "neither reading nor changing anything");
        }
        if (count(ToolActivity.MUTATE) > 0) {
            seen.add("changes in " + count(ToolActivity.MUTATE) + " of the last " + calls.size() + " tool calls");
        }
        return seen.isEmpty() ? "no signal" : String.join(", ", seen);
    }

    private boolean stalled() {
        return depth >= STALL_MESSAGES && count(ToolActivity.MUTATE) + count(ToolActivity.NEW) == 0;
    }

    private int looks() {
        return count(ToolActivity.OBSERVE) + count(ToolActivity.PLAN);
    }

    private int count(ToolActivity activity) {
        return Collections.frequency(activities, activity);
    }
}
