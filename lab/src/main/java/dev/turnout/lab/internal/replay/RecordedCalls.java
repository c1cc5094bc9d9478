package dev.turnout.lab.internal.replay;

import dev.turnout.routing.internal.recording.RecordedMessage;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Role;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The model calls of a recorded run, each with its tokens: as recorded, or else estimated from its text. */
record RecordedCalls(List<Line> lines, boolean hasReplies) {
    /** Providers cache no shorter prompt. */
    private static final long SHORTEST_CACHED = 1024;

    /**
     * One call.
     *
     * @param promptBefore the size of the previous call's prompt, which this one continues; or 0
     */
    record Line(Supplier<Conversation> history, RecordedMessage reply, Usage usage, long promptBefore) {}

    static RecordedCalls of(RecordedTask task, RecordedRun run) {
        List<Message> messages = new ArrayList<>(task.messages());
        run.messages().forEach(recorded -> messages.add(recorded.message()));
        int opening = task.opening(run).messages().size();
        boolean callsMarked = run.messages().stream().anyMatch(RecordedMessage::called);
        long tools = TokenEstimate.of(new Conversation(List.of(), task.tools()));
        long prompt = tools + TokenEstimate.of(new Conversation(task.messages(), List.of()));
        List<Line> lines = new ArrayList<>();
        long before = 0;
        int start = 0;
        for (int at = task.messages().size(); at < messages.size(); at++) {
            RecordedMessage recorded = run.messages().get(at - task.messages().size());
            if (recorded.restart()) {
                start = at;
                prompt = tools;
                before = 0;
            }
            long tokens = TokenEstimate.of(Conversation.of(recorded.message()));
            if (recorded.message().role() == Role.ASSISTANT && (callsMarked ? recorded.called() : at >= opening)) {
                Usage usage = recorded.usage() != null
                        ? recorded.usage()
                        : cached(Usage.of(prompt, tokens), before, at < messages.size() - 1);
                List<Message> history = messages.subList(start, at);
                lines.add(new Line(() -> new Conversation(history, task.tools()), recorded, usage, before));
                before = usage.prompt();
            }
            prompt += tokens;
        }
        return lines.isEmpty() ? outcomeOnly(new Conversation(messages, task.tools())) : new RecordedCalls(lines, true);
    }

    /** A run without replies counts as one call, whose output is unknown. */
    private static RecordedCalls outcomeOnly(Conversation prompt) {
        RecordedMessage nothing = RecordedMessage.of(new Message(Role.ASSISTANT, List.of()));
        return new RecordedCalls(
                List.of(new Line(() -> prompt, nothing, Usage.of(TokenEstimate.of(prompt), 0), 0)), false);
    }

    /** The same tokens with the previous prompt read from the cache, and the rest written to it if more will follow. */
    static Usage cached(Usage usage, long promptBefore, boolean continued) {
        long prompt = usage.prompt();
        long read = Math.max(
                usage.cacheRead(), promptBefore >= SHORTEST_CACHED && promptBefore <= prompt ? promptBefore : 0);
        long written = continued && prompt >= SHORTEST_CACHED ? prompt - read : 0;
        return new Usage(prompt - read - written, read, written, 0, usage.output(), usage.reasoning());
    }
}
