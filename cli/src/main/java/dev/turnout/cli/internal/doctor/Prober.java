package dev.turnout.cli.internal.doctor;

import dev.turnout.engine.internal.ModelDiscovery;
import dev.turnout.engine.internal.call.HttpModelCaller;
import dev.turnout.engine.internal.call.ProviderClient;
import dev.turnout.engine.internal.config.ModelTarget;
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
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs trial turns through the same code as the gateway, storing nothing. */
final class Prober implements AutoCloseable {
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(5);

    /** A reasoning model needs room to think before it says anything. */
    private static final Edit SHORT = new Edit.MaxOutputTokens(1024);

    /** A reply, or why there was none. */
    record Trial(@Nullable Reply reply, @Nullable CallException failure, Receipt receipt) {}

    private final Vertx vertx = Vertx.vertx();
    private final Secrets secrets;
    private final ClientSample client;
    private final Duration timeout;
    private final Consumer<String> progress;
    private final List<Receipt> receipts = new ArrayList<>();

    Prober(Secrets secrets, ClientSample client, Duration timeout, Consumer<String> progress) {
        this.secrets = secrets;
        this.client = client;
        this.timeout = timeout;
        this.progress = progress;
    }

    /** Streams the client's request to a target that answers, and a greeting to one that only judges. */
    Trial ping(ModelTarget target, boolean answers) {
        Request request = answers
                ? client.request(target.free())
                : Request.of(Conversation.of(Message.of(Role.USER, "Say OK."))).with(SHORT);
        return run(Route.passthrough("doctor", target, List.of(), "a probe"), request, null);
    }

    /** Runs a route's router with its real judges. No answering model is called. */
    Trial judge(Route route, SampleRun run) {
        return run(route, Request.of(run.history()), run.reply());
    }

    /** Whether a server answers a request that needs no model, as one that is merely slow does. */
    boolean isUp(ModelTarget target) {
        return !ModelDiscovery.modelsAt(target.client(), newCaller().providers())
                .isEmpty();
    }

    List<Receipt> receipts() {
        return receipts;
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private Trial run(Route route, Request request, @Nullable Reply standIn) {
        InstantSource clock = InstantSource.system();
        RealTurn<HostCall> turn = new TurnFactory(new MemoryStore(clock), clock, new Random())
                .newTurn(new TurnRequest(route, request, ClientIdentity.NONE), session -> host(standIn));
        CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .execute(turn::cancel);
        long started = clock.millis();
        long ticker = vertx.setPeriodic(
                PROGRESS_EVERY.toMillis(),
                unused -> progress.accept(
                        "waiting for " + (clock.millis() - started) / 1000 + " s of at most " + timeout.toSeconds()));
        Reply reply = turn.execute() instanceof TurnResult.Answered<HostCall> answered ? answered.reply() : null;
        FinishedTurn finished = turn.finished().join();
        vertx.cancelTimer(ticker);
        receipts.add(finished.receipt());
        return new Trial(reply, finished.failure(), finished.receipt());
    }

    /** Each probe starts afresh, so that one failure's cooldown does not hide the next one's cause. */
    private HttpModelCaller newCaller() {
        return ProviderClient.standalone(
                vertx,
                InstantSource.system(),
                secrets,
                new HttpModelCaller.Client(client.format(), true, true, client.headers()));
    }

    private TurnHost<HostCall> host(@Nullable Reply standIn) {
        HttpModelCaller http = newCaller();
        return new TurnHost<>() {
            @Override
            public HostCall start(Target target, Request request, Call.Purpose purpose) {
                return standIn == null || purpose == Call.Purpose.JUDGE
                        ? http.start(target, request, purpose)
                        : new StandIn(target, standIn);
            }

            @Override
            public DecisionCall ask(Target target, Question question) {
                return http.ask(target, question);
            }
        };
    }

    /** An answer for a judge to read, which costs nothing. */
    private record StandIn(Target target, Reply await) implements HostCall {
        @Override
        public void awaitOutput() {}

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
