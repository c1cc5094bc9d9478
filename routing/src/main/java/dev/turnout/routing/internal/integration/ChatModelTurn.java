package dev.turnout.routing.internal.integration;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.routing.internal.turn.TurnFactory;
import dev.turnout.routing.internal.turn.TurnHost;
import dev.turnout.routing.internal.turn.TurnRequest;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One turn over the user's own chat models. */
public final class ChatModelTurn<E, R> {
    private static final System.Logger LOG = System.getLogger(ChatModelTurn.class.getName());

    /** How a turn ended. A background judge may still be out, and then the receipt says so. */
    public sealed interface Ending<R> {
        Receipt receipt();
    }

    /** A model's answer. */
    public record Served<R>(R response, Receipt receipt) implements Ending<R> {}

    /** An answer that no model made. */
    public record Said<R>(String text, Receipt receipt) implements Ending<R> {}

    /**
     * No answer.
     *
     * @param cause what the chat model threw, so that the caller's own handling of it still works
     * @param call the call that failed, if one did
     */
    public record Failed<R>(
            RuntimeException cause, @Nullable Call call, Receipt receipt) implements Ending<R> {}

    private final FrameworkRequest asked;
    private final Consumer<ChatModelCall<E, R>> starter;
    private final List<ChatModelCall<E, R>> calls = new CopyOnWriteArrayList<>();
    private final RealTurn<ChatModelCall<E, R>> turn;
    private volatile boolean abandoned;
    private volatile boolean answered;
    private volatile Consumer<E> events = event -> {};
    private volatile @Nullable R response;

    ChatModelTurn(
            TurnFactory turns,
            Route route,
            FrameworkRequest asked,
            Consumer<ChatModelCall<E, R>> starter,
            Consumer<Receipt> receipts) {
        this.asked = asked;
        this.starter = starter;
        this.turn = turns.newTurn(
                new TurnRequest(route, Request.from(asked), asked.identity()), session -> new Host(receipts));
    }

    /**
     * Routes, calls and waits for the whole answer. Call it once. Interrupting the thread cancels the turn.
     *
     * @param events hears the served call's stream events, in order
     */
    public Ending<R> run(Consumer<E> events) {
        this.events = events;
        TurnResult<ChatModelCall<E, R>> result = turn.execute();
        if (result instanceof TurnResult.Answered<ChatModelCall<E, R>> answer) {
            R served = response;
            return served == null
                    ? new Said<>(answer.reply().text(), answer.receipt())
                    : new Served<>(served, answer.receipt());
        }
        TurnResult.Failed<ChatModelCall<E, R>> failed = (TurnResult.Failed<ChatModelCall<E, R>>) result;
        ChatModelCall<E, R> run = calls.stream()
                .filter(each -> each.failedWith(failed.failure()))
                .findFirst()
                .orElse(null);
        return new Failed<>(
                unchecked(failed.failure(), run == null ? failed.cause() : run.cause()), run, failed.receipt());
    }

    /** The caller has left. Any thread may say so. A background judge goes on. */
    public void abandon() {
        abandoned = true;
        turn.abandon();
    }

    private static RuntimeException unchecked(CallException failure, @Nullable Throwable cause) {
        if (cause instanceof RuntimeException own) {
            return own;
        }
        return failure.kind() == CallException.Kind.CANCELLED
                ? new CancellationException(failure.getMessage())
                : new IllegalStateException(failure.getMessage(), cause == null ? failure : cause);
    }

    private final class Host implements TurnHost<ChatModelCall<E, R>> {
        private final Consumer<Receipt> receipts;

        Host(Consumer<Receipt> receipts) {
            this.receipts = receipts;
        }

        @Override
        public ChatModelCall<E, R> start(Target target, Request request, Call.Purpose purpose) {
            ChatModelCall<E, R> run = new ChatModelCall<>(
                    (ChatModelTarget) target, ChatModelRequest.of(request), purpose, ChatModelTurn.this::abandon);
            asked.changes().forEach(run::change);
            calls.add(run);
            try {
                if (abandoned && !answered) {
                    run.withdraw();
                } else {
                    starter.accept(run);
                }
            } catch (RuntimeException e) {
                run.fail(e);
            }
            return run;
        }

        @Override
        public Reply deliver(ChatModelCall<E, R> answer) throws CallException {
            response = answer.serve(events);
            answered = true;
            return answer.await();
        }

        @Override
        public void finished(FinishedTurn finished) {
            try {
                receipts.accept(finished.receipt());
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.WARNING, "the receipt listener failed on " + finished, e);
            }
        }
    }
}
