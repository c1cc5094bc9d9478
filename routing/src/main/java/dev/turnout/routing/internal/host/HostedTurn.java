package dev.turnout.routing.internal.host;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.Answer;
import dev.turnout.routing.internal.turn.ModelCaller;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.routing.internal.turn.RunningTurn;
import dev.turnout.routing.internal.turn.TurnRunner;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One turn over the user's own chat models. */
public final class HostedTurn<E, R> {
    private static final System.Logger LOG = System.getLogger(HostedTurn.class.getName());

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

    private final Incoming incoming;
    private final Consumer<ModelRun<E, R>> starter;
    private final List<ModelRun<E, R>> runs = new CopyOnWriteArrayList<>();
    private final RunningTurn<ModelRun<E, R>> turn;
    private volatile boolean abandoned;
    private volatile boolean answered;

    HostedTurn(
            TurnRunner runner,
            Route route,
            Incoming incoming,
            Consumer<ModelRun<E, R>> starter,
            Consumer<Receipt> receipts) {
        this.incoming = incoming;
        this.starter = starter;
        TurnRunner.Order order = new TurnRunner.Order(route, Request.from(incoming), incoming.identity(), null, null);
        this.turn = runner.begin(order, session -> new Caller(), receipt -> publish(receipt, receipts));
    }

    /**
     * Routes, calls and waits for the whole answer. Call it once. Interrupting the thread cancels the turn.
     *
     * @param events hears the served call's stream events, in order
     */
    public Ending<R> run(Consumer<E> events) {
        try {
            return switch (turn.answer(turn.decide())) {
                case Answer.Said<ModelRun<E, R>> said -> new Said<>(said.reply().text(), answered(said.reply()));
                case Answer.Called<ModelRun<E, R>>(ModelRun<E, R> run) ->
                    new Served<>(run.serve(events), answered(run.await()));
            };
        } catch (CallException failure) {
            ModelRun<E, R> run = runs.stream()
                    .filter(each -> each.failedWith(failure))
                    .findFirst()
                    .orElse(null);
            return new Failed<>(unchecked(failure, run == null ? null : run.cause()), run, turn.failed(failure));
        } catch (RuntimeException e) {
            return new Failed<>(
                    e,
                    null,
                    turn.failed(new CallException(CallException.Kind.REJECTED, 500, "server_error", e.toString())));
        }
    }

    /** The caller has left. Any thread may say so. A background judge goes on. */
    public void abandon() {
        abandoned = true;
        turn.abandon();
    }

    private Receipt answered(Reply reply) {
        answered = true;
        return turn.answered(reply);
    }

    private static RuntimeException unchecked(CallException failure, @Nullable Throwable cause) {
        if (cause instanceof RuntimeException own) {
            return own;
        }
        return failure.kind() == CallException.Kind.CANCELLED
                ? new CancellationException(failure.getMessage())
                : new IllegalStateException(failure.getMessage(), cause == null ? failure : cause);
    }

    private static void publish(Receipt receipt, Consumer<Receipt> to) {
        try {
            if (receipt.complete()) {
                to.accept(receipt);
            }
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "the receipt listener failed on " + receipt.id(), e);
        }
    }

    private final class Caller implements ModelCaller<ModelRun<E, R>> {
        @Override
        public ModelRun<E, R> start(Target target, Request request, Call.Purpose purpose) {
            ModelRun<E, R> run = new ModelRun<>((OwnModel) target, Ask.of(request), purpose, HostedTurn.this::abandon);
            incoming.changes().forEach(run::change);
            runs.add(run);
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
        public Inquiry ask(Target decisionTarget, Question question) {
            throw new IllegalArgumentException("a route over chat models has no decision targets");
        }
    }
}
