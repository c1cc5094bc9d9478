package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.session.Lease;
import dev.turnout.routing.internal.session.Session;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One turn as its host drives it: {@link #decide}, {@link #answer}, relay that to the client, then exactly one of {@link #answered} and
 * {@link #failed}. These block. {@link #abandon} may come from any thread at any time.
 */
public final class RunningTurn<X extends Exchange> {
    private static final System.Logger LOG = System.getLogger(RunningTurn.class.getName());

    private final RouterView<X> turn;
    private final Route route;
    private final Account account;
    private final Session session;
    private final InstantSource clock;
    private final Consumer<Receipt> receipts;

    RunningTurn(RouterView<X> turn, InstantSource clock, Consumer<Receipt> receipts) {
        this.turn = turn;
        this.route = turn.order.route();
        this.account = turn.account;
        this.session = turn.session;
        this.clock = clock;
        this.receipts = receipts;
    }

    public String receiptId() {
        return account.id();
    }

    public Session session() {
        return session;
    }

    /** Carries an outcome out, and waits until some target's output has begun. */
    public Answer<X> answer(Outcome outcome) throws CallException {
        Answer<X> answer = switch (outcome) {
            case Outcome.Say say ->
                new Answer.Said<>(say.reply(), say.decision().selectedModel());
            case Outcome.Serve serve -> serve(turn.own(serve.call()), serve.alternatives(), turn.request());
            case Outcome.Send send -> {
                discardAnswersBut(null);
                Request request = turn.request().with(send.edits());
                X first = turn.call(send.candidates().getFirst(), request, Call.Purpose.ANSWER);
                yield serve(first, send.candidates(), request);
            }
        };
        account.serve(answer);
        return answer;
    }

    /** Runs the router, or does what takes its place. */
    public Outcome decide() throws CallException {
        if (route.targets().size() > 1) {
            // Even a router without state has a baseline that depends on the session's previous turn.
            session.previous().ifPresent(account::follow);
        }
        Target forced = turn.order.forced();
        Target shadow = route.shadow();
        Outcome outcome;
        if (forced != null) {
            outcome = new Outcome.Send(
                    List.of(forced),
                    List.of(),
                    Decision.of(forced, "the request named this target").from("forced"));
        } else if (shadow != null) {
            outcome = decideInShadow(shadow);
        } else {
            outcome = route.router().route(turn);
        }
        account.note(outcome.decision());
        return outcome;
    }

    /** Ends the turn with its complete reply, and starts the router's later work. */
    public Receipt answered(Reply reply) {
        session.answered(new Turn.Previous(account.servedName(), reply.usage(), clock.instant()), reply.message());
        if (turn.laterWork.isEmpty()) {
            return close(Receipt.Result.ANSWERED, null);
        }
        Lease lease = session.lease(account.id());
        account.detach();
        Receipt interim = account.receipt(Receipt.Result.ANSWERED, null, session, false);
        receipts.accept(interim);
        Thread.startVirtualThread(() -> runLaterWork(lease));
        return interim;
    }

    /** Ends a turn whose final call is left to the client. */
    public Receipt decided(Outcome.Send outcome) {
        String target = outcome.candidates().getFirst().name();
        if (!outcome.edits().isEmpty()) {
            account.change("dropped the router's edits to the request: the client makes the final call");
        }
        session.decided(new Turn.Previous(target, null, clock.instant()));
        return close(Receipt.Result.ANSWERED, null);
    }

    /** Ends the turn without a complete reply. */
    public Receipt failed(CallException failure) {
        account.cancelAll();
        Receipt.Result result = switch (failure.kind()) {
            case CANCELLED -> Receipt.Result.CANCELLED;
            case LIMIT -> Receipt.Result.REFUSED;
            case REJECTED ->
                failure.status() < 500 && !account.calledAnyone() ? Receipt.Result.REFUSED : Receipt.Result.FAILED;
            default -> Receipt.Result.FAILED;
        };
        return close(result, failure.summary());
    }

    /** Stops every call, now and to come, because the client has left. Later work that has begun goes on. */
    public void abandon() {
        account.abandon();
    }

    /** Stops every call, those of later work too, because the host is shutting down. */
    public void stop() {
        account.abandon();
        account.cancelAll();
    }

    private Outcome decideInShadow(Target shadow) {
        X call = turn.startShadow(shadow);
        try {
            account.note(route.router().route(turn).decision());
        } catch (CallException e) {
            account.note(Decision.of(shadow, "the router failed with " + e.summary()));
        }
        Decision decision = Decision.of(shadow, "shadow mode always serves this target");
        return new Outcome.Serve(call, List.of(), decision.from("shadow"));
    }

    private Answer<X> serve(X first, List<Target> alternatives, Request request) throws CallException {
        discardAnswersBut(first);
        if (turn.order.forced() != null) {
            first.awaitOutput();
            return new Answer.Called<>(first);
        }
        return new Answer.Called<>(Fallback.firstToAnswer(turn, first, alternatives, request));
    }

    private void discardAnswersBut(@Nullable Call served) {
        // In shadow, later work may still want to judge the answer that the router would have served.
        if (route.shadow() == null) {
            turn.cancelAnswersBut(served);
        }
    }

    private void runLaterWork(Lease lease) {
        try (lease) {
            for (Runnable work = turn.laterWork.poll(); work != null; work = turn.laterWork.poll()) {
                work.run();
            }
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "the later work of route " + route.id() + " failed", e);
            account.change("the router's later work failed with " + e.getClass().getSimpleName());
        } finally {
            close(Receipt.Result.ANSWERED, null);
        }
    }

    private Receipt close(Receipt.Result result, @Nullable String error) {
        account.cancelAll();
        session.end();
        Receipt receipt = account.receipt(result, error, session, true);
        receipts.accept(receipt);
        return receipt;
    }
}
