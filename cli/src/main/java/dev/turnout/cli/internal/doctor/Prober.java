package dev.turnout.cli.internal.doctor;

import dev.turnout.engine.internal.call.CallScope;
import dev.turnout.engine.internal.call.HttpCaller;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.call.Standings;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.Transport;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.turn.Answer;
import dev.turnout.routing.internal.turn.Exchange;
import dev.turnout.routing.internal.turn.ModelCaller;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.routing.internal.turn.RunningTurn;
import dev.turnout.routing.internal.turn.TurnRunner;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.request.Seals;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs tiny turns through the same code as the gateway, storing nothing. */
final class Prober implements AutoCloseable {
    static final long PATIENCE_SECONDS = 90;

    private static final Conversation PING = new Conversation(
            List.of(Message.of(Role.USER, "Call the tool ping now.")),
            List.of(new Tool("ping", "Checks the connection.", "{\"type\":\"object\",\"properties\":{}}")));
    private static final Conversation HELLO = Conversation.of(Message.of(Role.USER, "Say OK."));

    /** A reasoning model needs room to think before it says anything. */
    private static final Edit SHORT = new Edit.MaxOutputTokens(1024);

    /** A reply, or why there was none. */
    record Trial(@Nullable Reply reply, @Nullable CallException failure, Receipt receipt) {}

    private final Vertx vertx = Vertx.vertx();
    private final Transport transport = new Transport(vertx);
    private final Secrets secrets;

    Prober(Secrets secrets) {
        this.secrets = secrets;
    }

    /** Streams one request, which may ask for a tool call. */
    Trial ping(Target target, boolean withTool) {
        Route alone = new Route(
                "doctor",
                "passthrough",
                turn -> Outcome.send(target, "a probe"),
                List.of(target),
                List.of(),
                List.of(),
                null);
        return run(alone, withTool ? PING : HELLO, true);
    }

    /** Runs a route's router with its real judges. No answering model is called. */
    Trial judge(Route route) {
        return run(route, PING, false);
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private Trial run(Route route, Conversation conversation, boolean realAnswers) {
        InstantSource clock = InstantSource.system();
        CompletableFuture<Receipt> complete = new CompletableFuture<>();
        RunningTurn<Exchange> turn = new TurnRunner(new MemoryStore(clock), clock, new Random())
                .begin(
                        new TurnRunner.Order(route, Request.of(conversation).with(SHORT), Identity.NONE, null, null),
                        session -> caller(realAnswers),
                        receipt -> {
                            if (receipt.complete()) {
                                complete.complete(receipt);
                            }
                        });
        CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS).execute(turn::stop);
        try {
            Reply reply = switch (turn.answer(turn.decide())) {
                case Answer.Called<Exchange> called -> called.exchange().await();
                case Answer.Said<Exchange> said -> said.reply();
            };
            turn.answered(reply);
            return new Trial(reply, null, complete.join());
        } catch (CallException e) {
            return new Trial(null, e, turn.failed(e));
        }
    }

    /** Each probe has standings of its own, so that one failure's cooldown does not hide the next one's cause. */
    private ModelCaller<Exchange> caller(boolean realAnswers) {
        Random random = new Random();
        InstantSource clock = InstantSource.system();
        UpstreamPlans plans = new UpstreamPlans(vertx, transport, new MemoryStore(clock), clock);
        HttpCaller http = new HttpCaller(new CallScope(
                new CallScope.Services(transport, new Standings(random), plans, clock, random),
                vertx.getOrCreateContext(),
                new CallScope.Client(Format.OPENAI_CHAT, true, true, Map.of()),
                secrets,
                Spending.UNLIMITED,
                () -> "doctor",
                keys -> Map.of(),
                Seals.NONE,
                false));
        return new ModelCaller<>() {
            @Override
            public Exchange start(Target target, Request request, Call.Purpose purpose) {
                return realAnswers || purpose == Call.Purpose.JUDGE
                        ? http.start(target, request, purpose)
                        : new StandIn(target);
            }

            @Override
            public Inquiry ask(Target target, Question question) {
                return http.ask(target, question);
            }
        };
    }

    /** An answer for a judge to read, which costs nothing. */
    private record StandIn(Target target) implements Exchange {
        @Override
        public void awaitOutput() {}

        @Override
        public Reply await() {
            return Reply.of("The connection works.");
        }

        @Override
        public void cancel() {}

        @Override
        public boolean ended() {
            return true;
        }

        @Override
        public List<Receipt.Attempt> attempts() {
            return List.of();
        }
    }
}
