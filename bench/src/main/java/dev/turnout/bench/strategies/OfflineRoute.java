package dev.turnout.bench.strategies;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.Node;
import dev.turnout.routing.internal.config.Origin;
import dev.turnout.routing.internal.config.References;
import dev.turnout.routing.internal.config.Table;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.turn.Exchange;
import dev.turnout.routing.internal.turn.ModelCaller;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.routing.internal.turn.RunningTurn;
import dev.turnout.routing.internal.turn.TurnRunner;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A route among the targets weak, strong and judge, on the real host, with replies that are ready at once. */
final class OfflineRoute {
    private final Route route;
    private final TurnRunner runner =
            new TurnRunner(new MemoryStore(InstantSource.system()), InstantSource.system(), new Random());

    OfflineRoute(Map<String, ?> settings) {
        Table table = Table.of((Node.Mapping) Node.of(settings), Origin.inCode(System.err::println));
        Map<String, Target> targets =
                Map.of("weak", new Named("weak"), "strong", new Named("strong"), "judge", new Named("judge"));
        route = Route.read(table, Route.types(getClass().getClassLoader()), new References(targets, Map.of()));
        table.rejectUnknownKeys();
    }

    /** Routes, and leaves the answer uncalled. */
    String decide(Request request) throws CallException {
        Reply none = Reply.of("");
        return begin("s", request, none, () -> none, receipt -> {})
                .decide()
                .decision()
                .selectedModel();
    }

    /** Runs a whole turn, its later work too. */
    Receipt run(String session, Request request, Reply answer, Supplier<Reply> verdict) throws CallException {
        CompletableFuture<Receipt> complete = new CompletableFuture<>();
        RunningTurn<Ready> turn = begin(session, request, answer, verdict, receipt -> {
            if (receipt.complete()) {
                complete.complete(receipt);
            }
        });
        turn.answer(turn.decide());
        turn.answered(answer);
        return complete.join();
    }

    private RunningTurn<Ready> begin(
            String session, Request request, Reply answer, Supplier<Reply> verdict, Consumer<Receipt> receipts) {
        ModelCaller<Ready> caller = new ModelCaller<>() {
            @Override
            public Ready start(Target target, Request sent, Call.Purpose purpose) {
                return new Ready(target, purpose == Call.Purpose.JUDGE ? verdict.get() : answer);
            }

            @Override
            public Inquiry ask(Target target, Question question) {
                throw new IllegalStateException("the route has no decision target");
            }
        };
        Identity identity = Identity.of(Map.of("x-session-id", session)::get);
        return runner.begin(new TurnRunner.Order(route, request, identity, null, null), unused -> caller, receipts);
    }

    private record Named(String name) implements Target {
        @Override
        public String model() {
            return name;
        }

        @Override
        public String provider() {
            return "offline";
        }

        @Override
        public Optional<Price> price() {
            return Optional.empty();
        }
    }

    private record Ready(Target target, Reply await) implements Exchange {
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
