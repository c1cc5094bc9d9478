package dev.turnout.cli.internal.doctor;

import dev.turnout.engine.internal.call.HttpModelCaller;
import dev.turnout.engine.internal.call.ProviderClient;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.routing.internal.turn.TurnFactory;
import dev.turnout.routing.internal.turn.TurnHost;
import dev.turnout.routing.internal.turn.TurnRequest;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.List;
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

    private final Secrets secrets;

    Prober(Secrets secrets) {
        this.secrets = secrets;
    }

    /** Streams one request, which may ask for a tool call. */
    Trial ping(Target target, boolean withTool) {
        return run(Route.passthrough("doctor", target, List.of(), "a probe"), withTool ? PING : HELLO, true);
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
        RealTurn<HostCall> turn = new TurnFactory(new MemoryStore(clock), clock, new Random())
                .newTurn(
                        new TurnRequest(route, Request.of(conversation).with(SHORT), ClientIdentity.NONE),
                        session -> host(realAnswers));
        CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS).execute(turn::cancel);
        Reply reply = turn.execute() instanceof TurnResult.Answered<HostCall> answered ? answered.reply() : null;
        FinishedTurn finished = turn.finished().join();
        return new Trial(reply, finished.failure(), finished.receipt());
    }

    /** Each probe starts afresh, so that one failure's cooldown does not hide the next one's cause. */
    private TurnHost<HostCall> host(boolean realAnswers) {
        HttpModelCaller http = ProviderClient.standalone(vertx, InstantSource.system(), secrets, true);
        return new TurnHost<>() {
            @Override
            public HostCall start(Target target, Request request, Call.Purpose purpose) {
                return realAnswers || purpose == Call.Purpose.JUDGE
                        ? http.start(target, request, purpose)
                        : new StandIn(target);
            }

            @Override
            public DecisionCall ask(Target target, Question question) {
                return http.ask(target, question);
            }
        };
    }

    /** An answer for a judge to read, which costs nothing. */
    private record StandIn(Target target) implements HostCall {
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
