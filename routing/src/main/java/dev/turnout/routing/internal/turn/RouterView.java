package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Question;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.session.Session;
import dev.turnout.wire.Request;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The {@link Turn} that a router gets: it passes each call to the host and enters it in the account. */
final class RouterView<X extends Exchange> implements Turn {
    final TurnRunner.Order order;
    final Session session;
    final Account account;
    final Queue<Runnable> laterWork = new ConcurrentLinkedQueue<>();

    private final ModelCaller<X> caller;
    private final List<X> answers = new CopyOnWriteArrayList<>();
    private volatile @Nullable X shadow;

    RouterView(TurnRunner.Order order, Session session, ModelCaller<X> caller, Account account) {
        this.order = order;
        this.session = session;
        this.caller = caller;
        this.account = account;
    }

    @Override
    public Request request() {
        return order.request();
    }

    @Override
    public String fingerprint() {
        return session.fingerprint();
    }

    @Override
    public Instant time() {
        return account.time();
    }

    @Override
    public boolean delegated() {
        return order.identity().delegated();
    }

    @Override
    public boolean maintenance() {
        return session.maintenance();
    }

    @Override
    public Optional<Previous> previous() {
        return session.previous();
    }

    @Override
    public <T> State<T> state(State.Key<T> key) {
        return session.state(key);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The question is whether this is the client's very request.
    public X call(Target target, Request request, Call.Purpose purpose) {
        X running = shadow;
        if (running != null
                && purpose == Call.Purpose.ANSWER
                && running.target().equals(target)) {
            if (request.source() == request().source() && request.edits().isEmpty()) {
                return running;
            }
        }
        X exchange = caller.start(target, request, purpose);
        account.enter(exchange, purpose);
        if (purpose == Call.Purpose.ANSWER) {
            answers.add(exchange);
        }
        return exchange;
    }

    @Override
    public Question.Answer ask(Target decisionTarget, Question question) throws CallException {
        ModelCaller.Inquiry inquiry = caller.ask(decisionTarget, question);
        account.enter(inquiry, Call.Purpose.JUDGE);
        return inquiry.await();
    }

    @Override
    public void later(Runnable work) {
        laterWork.add(work);
    }

    @Override
    public void note(Decision decision) {
        account.note(decision);
    }

    /** Starts the call that a shadowed route serves. A router that wants the same call shares it. */
    X startShadow(Target target) {
        X exchange = call(target, request(), Call.Purpose.ANSWER);
        shadow = exchange;
        return exchange;
    }

    /** The host's own handle for a call that a router wants served. */
    X own(Call call) {
        return answers.stream()
                .filter(call::equals)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("a router can serve only an answer that it started"));
    }

    void cancelAnswersBut(@Nullable Call served) {
        answers.stream().filter(answer -> !answer.equals(served)).forEach(Work::cancel);
    }
}
