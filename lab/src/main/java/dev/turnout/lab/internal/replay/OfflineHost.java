package dev.turnout.lab.internal.replay;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Price;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.TargetReferences;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.PaidCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.routing.internal.turn.TurnFactory;
import dev.turnout.routing.internal.turn.TurnHost;
import dev.turnout.routing.internal.turn.TurnRequest;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a route's turns on the real turn runner, with replies that come from the caller and not from a provider. */
public final class OfflineHost {
    /** Stands in for the route's targets. It may be called from the thread of a router's later work. */
    @FunctionalInterface
    public interface Models {
        Reply reply(Target target, Request request, Call.Purpose purpose) throws CallException;

        default Question.Answer ask(Target target, Question question) throws CallException {
            throw new CallException(CallException.Kind.REJECTED, 400, "offline", "no decision model answers here");
        }

        /** Hears that the router has decided: the next call for an answer is the host's own. */
        default void decided() {}
    }

    /** A target that is never reached. */
    record Named(String name, String model, Optional<Price> price) implements Target {
        @Override
        public String provider() {
            return "offline";
        }
    }

    private final Route route;
    private final TurnFactory runner;

    public OfflineHost(Route route, InstantSource clock) {
        this.route = route;
        // The generator only names receipts, which stay in this process.
        this.runner = new TurnFactory(new MemoryStore(clock), clock, new Random(0));
    }

    /** For a route with these keys, among the unpriced targets weak, strong and judge. */
    public static OfflineHost of(Map<String, ?> keys) {
        List<Named> targets = Stream.of("weak", "strong", "judge")
                .map(name -> new Named(name, name, Optional.empty()))
                .toList();
        return new OfflineHost(route(table(keys), targets), InstantSource.system());
    }

    static ConfigTable table(Map<String, ?> keys) {
        return ConfigTable.of((ConfigNode.Mapping) ConfigNode.of(keys), ConfigSource.inCode(warning -> {}));
    }

    static Route route(ConfigTable table, List<Named> targets) {
        Map<String, Target> byName = targets.stream().collect(Collectors.toMap(Named::name, target -> target));
        Route route = Route.read(
                table, Route.types(OfflineHost.class.getClassLoader()), new TargetReferences(byName, Map.of()));
        table.rejectUnknownKeys();
        return route;
    }

    /** Routes, and leaves the answer uncalled. */
    public Decision decide(String session, Request request, Models models) throws CallException {
        return execute(session, request, models, true).decisions().getLast();
    }

    /** Runs a whole turn, its later work too. The receipt lists no calls. */
    public Receipt run(String session, Request request, Models models) throws CallException {
        return execute(session, request, models, false);
    }

    private Receipt execute(String session, Request request, Models models, boolean decisionOnly) throws CallException {
        TurnHost<Ready> host = new TurnHost<>() {
            @Override
            public Ready start(Target target, Request sent, Call.Purpose purpose) {
                return new Ready(target, () -> models.reply(target, sent, purpose));
            }

            @Override
            public DecisionCall ask(Target target, Question question) {
                return new Answered(() -> models.ask(target, question));
            }

            @Override
            public void decided() {
                models.decided();
            }
        };
        RealTurn<Ready> turn = runner.newTurn(
                new TurnRequest(
                        route, request, ClientIdentity.of(session, null, false, false), null, null, null, decisionOnly),
                unused -> host);
        if (turn.execute() instanceof TurnResult.Failed<Ready> failed) {
            if (failed.cause() instanceof RuntimeException fault) {
                throw fault;
            }
            throw failed.failure();
        }
        return turn.finished().join().receipt();
    }

    interface Source<T> {
        T get() throws CallException;
    }

    /** Work that is over as soon as it is made. */
    static class Done<T> implements PaidCall {
        private @Nullable T value;
        private @Nullable CallException failure;

        Done(Source<T> source) {
            try {
                value = source.get();
            } catch (CallException e) {
                failure = e;
            }
        }

        public T await() throws CallException {
            if (failure != null) {
                throw failure;
            }
            return Objects.requireNonNull(value);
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

    private static final class Answered extends Done<Question.Answer> implements TurnHost.DecisionCall {
        Answered(Source<Question.Answer> source) {
            super(source);
        }
    }

    private static final class Ready extends Done<Reply> implements HostCall {
        private final Target target;

        Ready(Target target, Source<Reply> source) {
            super(source);
            this.target = target;
        }

        @Override
        public Target target() {
            return target;
        }

        @Override
        public void awaitOutput() throws CallException {
            await();
        }
    }
}
