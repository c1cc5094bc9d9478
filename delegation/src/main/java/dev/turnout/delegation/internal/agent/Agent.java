package dev.turnout.delegation.internal.agent;

import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A conversation in which a model calls tools until it has an answer. One thread runs it at a time. */
public final class Agent {
    private static final String WRAP_UP = Prompts.load(Agent.class, "wrap-up.md");

    /** What the model can do. A tool that fails says so in its result, and gives up when it is interrupted. */
    public interface Tools {
        List<Tool> definitions();

        Part.ToolResult run(Part.ToolCall call) throws InterruptedException;
    }

    /** Follows the work, on the agent's thread. */
    public interface Listener {
        default void asking() {}

        default void replied(Reply reply) {}

        default void calling(Part.ToolCall call) {}

        default void returned(Part.ToolCall call, Part.ToolResult result) {}

        default void compressed(int messagesBefore, int messagesAfter) {}

        /** Gives up any texts that are to reach the model with the tool results now due. */
        default List<String> notes() {
            return List.of();
        }
    }

    /**
     * How far an agent may go.
     *
     * @param maxIterations the model turns with tools that one {@link #run} may take
     * @param compressAtTokens 0 to compress only a history that the model has refused as too long
     */
    public record Limits(int maxIterations, int compressAtTokens) {}

    /** How a run ended. */
    public sealed interface Ending {
        /** The answer; or where there is none, the last thing that the model said, which may be nothing. */
        String text();

        /** The model said that it is done, or with {@code cut} ran into its output limit. */
        record Answered(String text, boolean cut) implements Ending {}

        record OutOfIterations(String text) implements Ending {}

        record Stopped(String text) implements Ending {}

        record Failed(String text, CallException failure) implements Ending {}
    }

    private final Message instructions;
    private final Tools tools;
    private final Limits limits;
    private final Listener listener;
    private List<Message> history = new ArrayList<>();
    private String lastText = "";

    public Agent(String instructions, Tools tools, Limits limits, Listener listener) {
        this.instructions = Message.of(Role.SYSTEM, instructions);
        this.tools = tools;
        this.limits = limits;
        this.listener = listener;
    }

    /** Works on a user's message. However that ends, a later run can go on from there, on this line or another. */
    public Ending run(Message input, ModelClient line, CancellationToken cancellation) {
        lastText = "";
        tell(input.parts());
        try {
            for (int turn = 0; turn < limits.maxIterations() && !cancellation.cancelled(); turn++) {
                Reply reply = ask(tools.definitions(), line, cancellation);
                List<Part.ToolCall> calls = reply.message().parts(Part.ToolCall.class);
                if (!calls.isEmpty()) {
                    tell(results(calls, cancellation));
                } else if (reply.stopReason() != StopReason.PAUSED) {
                    return new Ending.Answered(reply.text(), reply.stopReason() == StopReason.LENGTH);
                }
            }
            return cancellation.cancelled() ? new Ending.Stopped(lastText) : wrapUp(line, cancellation);
        } catch (CallException e) {
            return cancellation.cancelled() ? new Ending.Stopped(lastText) : new Ending.Failed(lastText, e);
        }
    }

    /** Has a message answered in exactly one turn, without tools. */
    public Ending answer(Message input, ModelClient line, CancellationToken cancellation) {
        lastText = "";
        tell(input.parts());
        try {
            Reply reply = askWithoutTools(line, cancellation);
            return new Ending.Answered(reply.text(), reply.stopReason() == StopReason.LENGTH);
        } catch (CallException e) {
            return cancellation.cancelled() ? new Ending.Stopped(lastText) : new Ending.Failed(lastText, e);
        }
    }

    /** Everything said so far, without the instructions. */
    public List<Message> history() {
        return List.copyOf(history);
    }

    /** One more turn, without tools, so that the work done is not lost. */
    private Ending wrapUp(ModelClient line, CancellationToken cancellation) throws CallException {
        tell(List.of(new Part.Text(WRAP_UP)));
        try {
            askWithoutTools(line, cancellation);
        } catch (CallException e) {
            if (!e.code().equals(ProviderCall.EMPTY_REPLY)) {
                throw e;
            }
        }
        return new Ending.OutOfIterations(lastText);
    }

    private Reply askWithoutTools(ModelClient line, CancellationToken cancellation) throws CallException {
        Reply reply = ask(List.of(), line, cancellation);
        List<Part.ToolCall> calls = reply.message().parts(Part.ToolCall.class);
        if (!calls.isEmpty()) {
            tell(calls.stream()
                    .<Part>map(call -> error(call, "Not run: this turn had no tools."))
                    .toList());
        }
        return reply;
    }

    private Reply ask(List<Tool> offered, ModelClient line, CancellationToken cancellation) throws CallException {
        listener.asking();
        if (limits.compressAtTokens() > 0
                && TokenEstimate.of(new Conversation(history, List.of())) > limits.compressAtTokens()) {
            compress(limits.compressAtTokens(), line, cancellation);
        }
        Reply reply;
        try {
            reply = line.ask(conversation(offered), cancellation);
        } catch (CallException e) {
            if (e.kind() != CallException.Kind.OVERFLOW
                    || !compress(TokenEstimate.of(conversation(offered)), line, cancellation)) {
                throw e;
            }
            reply = line.ask(conversation(offered), cancellation);
        }
        if (!reply.message().parts().isEmpty()) {
            history.add(reply.message());
        }
        if (!reply.text().isBlank()) {
            lastText = reply.text();
        }
        listener.replied(reply);
        return reply;
    }

    private boolean compress(long tooManyTokens, ModelClient line, CancellationToken cancellation)
            throws CallException {
        Optional<List<Message>> shorter = new Compression(history, tooManyTokens).apply(line, cancellation);
        shorter.ifPresent(messages -> {
            listener.compressed(history.size(), messages.size());
            history = new ArrayList<>(messages);
        });
        return shorter.isPresent();
    }

    private Conversation conversation(List<Tool> offered) {
        return new Conversation(
                Stream.concat(Stream.of(instructions), history.stream()).toList(), offered);
    }

    /** Every call gets a result, even after a stop, since providers refuse a history in which one has none. */
    private List<Part> results(List<Part.ToolCall> calls, CancellationToken cancellation) {
        List<Part> results = new ArrayList<>();
        for (Part.ToolCall call : calls) {
            Part.ToolResult result = cancellation.cancelled()
                    ? error(call, "Not run: the agent was stopped.")
                    : perform(call, cancellation);
            boolean last = results.size() == calls.size() - 1;
            results.add(last && !cancellation.cancelled() ? withNotes(result) : result);
        }
        return results;
    }

    private Part.ToolResult perform(Part.ToolCall call, CancellationToken cancellation) {
        listener.calling(call);
        Part.ToolResult result = cancellation
                .interrupting(() -> tools.run(call))
                .orElseGet(() -> error(call, "Stopped before it finished."));
        listener.returned(call, result);
        return result;
    }

    private Part.ToolResult withNotes(Part.ToolResult result) {
        List<Part> content = new ArrayList<>(result.content());
        listener.notes().forEach(note -> content.add(new Part.Text(note)));
        return new Part.ToolResult(result.callId(), content, result.error());
    }

    private void tell(List<Part> parts) {
        List<Part> joined = new ArrayList<>();
        if (!history.isEmpty() && history.getLast().role() == Role.USER) {
            joined.addAll(history.removeLast().parts());
        }
        joined.addAll(parts);
        history.add(new Message(Role.USER, joined));
    }

    private static Part.ToolResult error(Part.ToolCall call, String text) {
        return new Part.ToolResult(call.id(), List.of(new Part.Text(text)), true);
    }
}
