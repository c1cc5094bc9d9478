package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.price.PromptCaches;
import dev.turnout.routing.internal.session.Session;
import dev.turnout.routing.internal.session.SessionLease;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Usage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One turn, from its request to its receipt. Every host runs its turns through {@link #execute}. A router sees this as
 * its {@link Turn}, so each call that it makes reaches the receipt.
 */
public final class RealTurn<X extends HostCall> implements Turn {
    private static final System.Logger LOG = System.getLogger(RealTurn.class.getName());

    private final TurnRequest asked;
    private final Route route;
    private final TurnHost<X> host;
    private final Session session;
    private final ReceiptBuilder receipt;
    private final InstantSource clock;
    private final long startNanos = System.nanoTime();
    private final List<X> answers = new CopyOnWriteArrayList<>();
    private final Queue<Runnable> laterWork = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<FinishedTurn> finished = new CompletableFuture<>();
    private volatile @Nullable X shadow;
    private volatile @Nullable Target shadowChoice;
    private volatile FinishedTurn.@Nullable Choice choice;

    RealTurn(TurnRequest asked, TurnHost<X> host, Session session, ReceiptBuilder receipt, InstantSource clock) {
        this.asked = asked;
        this.route = asked.route();
        this.host = host;
        this.session = session;
        this.receipt = receipt;
        this.clock = clock;
    }

    /** Decides, answers and writes the receipt. Call it once. It blocks until the answer has ended, and throws nothing. */
    public TurnResult<X> execute() {
        try {
            host.admit();
            return switch (decide()) {
                case Outcome.Send send when asked.decisionOnly() -> leaveToClient(send);
                case Outcome.Send send -> {
                    discardAnswersBut(null);
                    Request edited = request().with(send.edits());
                    X call = entered(host.startAwaited(send.candidates().getFirst(), edited), Call.Purpose.ANSWER);
                    yield serve(call, send.candidates(), edited);
                }
                case Outcome.Serve serve -> serve(startedHere(serve.call()), serve.alternatives(), request());
                case Outcome.Say say -> say(say.reply(), say.decision().selectedModel());
            };
        } catch (CallException failure) {
            return fail(failure, failure);
        } catch (RuntimeException | Error fault) {
            return fail(host.explain(fault, id()), fault);
        }
    }

    /** Runs the router, or does what takes its place. */
    private Outcome decide() throws CallException {
        if (route.targets().size() > 1) {
            // Even a router without state has a baseline that depends on the session's previous turn.
            session.previous().ifPresent(receipt::follow);
        }
        Outcome outcome;
        if (asked.forced() != null) {
            outcome = new Outcome.Send(
                    List.of(asked.forced()),
                    List.of(),
                    Decision.of(asked.forced(), "the request named this target").from("forced"));
        } else if (route.shadow() != null) {
            outcome = decideInShadow(route.shadow());
        } else {
            outcome = route.router().route(this);
        }
        receipt.note(outcome.decision());
        choice = FinishedTurn.Choice.of(outcome, elapsed());
        host.decided();
        return outcome;
    }

    private Outcome decideInShadow(Target served) {
        X call = call(served, request(), Call.Purpose.ANSWER);
        shadow = call;
        try {
            Decision decision = route.router().route(this).decision();
            note(decision);
            shadowChoice = route.targets().stream()
                    .filter(target -> target.name().equals(decision.selectedModel()))
                    .findFirst()
                    .orElse(null);
        } catch (CallException e) {
            note(Decision.of(served, "the router failed with " + e.summary()));
        }
        return new Outcome.Serve(
                call,
                List.of(),
                Decision.of(served, "shadow mode always serves this target").from("shadow"));
    }

    private TurnResult<X> serve(X first, List<Target> suggested, Request request) throws CallException {
        discardAnswersBut(first);
        X answer = firstToAnswer(first, asked.fallbacks(suggested), request);
        receipt.serve(answer);
        if (laterWork.isEmpty()
                && answers.stream().allMatch(call -> call.equals(answer) || call.ended())
                && session.canEndWithoutRequest()) {
            host.requestUnneeded();
        }
        return answered(host.deliver(answer), answer);
    }

    /** Moves from a target that is down to the next that could answer, until some target's output has begun. */
    private X firstToAnswer(X first, List<Target> fallbacks, Request request) throws CallException {
        List<Target> remaining = new ArrayList<>(fallbacks);
        for (X call = first; ; call = call(remaining.getFirst(), request, Call.Purpose.ANSWER)) {
            try {
                call.awaitOutput();
                return call;
            } catch (CallException failure) {
                Target failed = call.target();
                if (failure.kind() == CallException.Kind.UNSUPPORTED && call.equals(first)) {
                    remaining.addAll(asked.fallbacks(route.targets()));
                }
                remaining.removeIf(next -> !couldHelp(next, failed, failure));
                if (remaining.isEmpty() || receipt.abandoned()) {
                    throw failure;
                }
                receipt.fellBack(failed, failure, remaining.getFirst());
            }
        }
    }

    private static boolean couldHelp(Target next, Target failed, CallException failure) {
        if (failure.kind() != CallException.Kind.OVERFLOW) {
            return failure.kind().fallsBack() && !next.equals(failed);
        }
        boolean sameModel =
                next.model().equals(failed.model()) && next.provider().equals(failed.provider());
        return !sameModel
                && next.contextWindow().orElse(Integer.MAX_VALUE)
                        > failed.contextWindow().orElse(0);
    }

    private TurnResult<X> say(Reply reply, String model) throws CallException {
        if (asked.decisionOnly()) {
            throw new CallException(
                    CallException.Kind.REJECTED,
                    500,
                    "server_error",
                    "route " + route.id() + " answers by itself, so there is no target to name");
        }
        receipt.say(model);
        host.deliver(reply, model);
        return answered(reply, null);
    }

    private TurnResult<X> leaveToClient(Outcome.Send outcome) {
        if (!outcome.edits().isEmpty()) {
            receipt.change("dropped the router's edits to the request: the client makes the final call");
        }
        session.answered(new Previous(outcome.candidates().getFirst().name(), null, clock.instant()), null, null);
        return new TurnResult.Decided<>(outcome, finish(null, elapsed()));
    }

    /** The session is saved before the client sees the end, because its next turn may reach another replica at once. */
    private TurnResult<X> answered(Reply reply, @Nullable X call) {
        Duration total = elapsed();
        estimateShadowCost(reply);
        session.answered(
                new Previous(receipt.servedName(), reply.usage(), clock.instant()),
                reply.message(),
                laterWork.isEmpty() ? null : id());
        if (laterWork.isEmpty()) {
            return new TurnResult.Answered<>(reply, call, finish(null, total));
        }
        SessionLease lease = session.lease();
        receipt.detach();
        Receipt interim = receipt.build(null, session, false);
        host.store(interim);
        Thread.startVirtualThread(() -> runLaterWork(lease, total));
        return new TurnResult.Answered<>(reply, call, interim);
    }

    /** Follows the prompt caches that the session would have had, had the router's choices been served. */
    private void estimateShadowCost(Reply reply) {
        Target chosen = shadowChoice;
        Usage usage = reply.usage();
        if (chosen != null && usage != null) {
            State<PromptCaches> caches = session.state(PromptCaches.KEY);
            receipt.shadow(chosen, caches.peek().usageOn(chosen.name(), receipt.servedName(), usage, time()));
            caches.update(before -> before.after(chosen.name(), usage, time()));
        }
    }

    private void runLaterWork(SessionLease lease, Duration total) {
        try (lease) {
            for (Runnable work = laterWork.poll(); work != null; work = laterWork.poll()) {
                work.run();
            }
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "the later work of route " + route.id() + " failed", e);
            receipt.change("the router's later work failed with " + e.getClass().getSimpleName());
        } finally {
            finish(null, total);
        }
    }

    private TurnResult<X> fail(CallException failure, Throwable cause) {
        return new TurnResult.Failed<>(failure, cause, finish(failure, elapsed()));
    }

    private Receipt finish(@Nullable CallException failure, Duration total) {
        receipt.cancelAll();
        session.end();
        Receipt complete = receipt.build(failure, session, true);
        for (Receipt.Attempt call : complete.calls()) {
            boolean timedOut = "upstream_timeout".equals(call.error());
            if (call.purpose() == Receipt.Purpose.JUDGE && (call.error() == null || timedOut)) {
                session.judgeTook(Duration.ofMillis(call.latencyMs()), timedOut);
            }
        }
        host.store(complete);
        FinishedTurn turn = new FinishedTurn(asked, complete, failure, choice, receipt.calls(startNanos), total);
        host.finished(turn);
        finished.complete(turn);
        return complete;
    }

    private X startedHere(Call call) {
        return answers.stream()
                .filter(call::equals)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("a router can serve only an answer that it started"));
    }

    /** In shadow mode, later work may still want to judge the answer that the router would have served. */
    private void discardAnswersBut(@Nullable Call served) {
        answers.stream()
                .filter(answer -> route.shadow() == null && !answer.equals(served))
                .forEach(PaidCall::cancel);
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    // What any thread may ask of a running turn.

    /** The id of its receipt. */
    public String id() {
        return receipt.id();
    }

    /** Completes when every call has ended, after the host has heard of it. */
    public CompletableFuture<FinishedTurn> finished() {
        return finished;
    }

    /** Its route, while its router has yet to decide. */
    public Optional<Route> deciding() {
        return choice == null ? Optional.of(route) : Optional.empty();
    }

    /** Stops every call, now and to come, because the client has left. Later work that has begun goes on. */
    public void abandon() {
        receipt.abandon();
    }

    /** Stops every call, those of later work too. */
    public void cancel() {
        receipt.abandon();
        receipt.cancelAll();
    }

    // What a router sees.

    @Override
    public Request request() {
        return asked.request();
    }

    @Override
    public String fingerprint() {
        return session.fingerprint();
    }

    @Override
    public Instant time() {
        return receipt.time();
    }

    @Override
    public boolean delegated() {
        return asked.identity().delegated();
    }

    @Override
    public boolean maintenance() {
        return session.maintenance();
    }

    @Override
    public boolean judgeIsSlow() {
        return session.judgeIsSlow();
    }

    @Override
    public Optional<Previous> previous() {
        return session.previous();
    }

    @Override
    public <T> State<T> state(State.Key<T> key) {
        return session.state(key);
    }

    /** A router that wants the very call that shadow mode has started shares it. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public X call(Target target, Request request, Call.Purpose purpose) {
        X running = shadow;
        boolean answer = purpose == Call.Purpose.ANSWER;
        if (running != null
                && answer
                && running.target().equals(target)
                && request.source() == request().source()
                && request.edits().isEmpty()) {
            return running;
        }
        return entered(host.start(target, request, purpose), purpose);
    }

    private X entered(X call, Call.Purpose purpose) {
        receipt.enter(call, purpose);
        if (purpose == Call.Purpose.ANSWER) {
            answers.add(call);
        }
        return call;
    }

    @Override
    public Question.Answer ask(Target decisionTarget, Question question) throws CallException {
        TurnHost.DecisionCall call = host.ask(decisionTarget, question);
        receipt.enter(call, Call.Purpose.JUDGE);
        return call.await();
    }

    @Override
    public void later(Runnable work) {
        laterWork.add(work);
    }

    @Override
    public void note(Decision decision) {
        receipt.note(decision);
    }
}
