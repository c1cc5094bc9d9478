package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.TargetReferences;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a route's turns in memory. The targets are weak, strong, spare and judge, and the decision target is decider.
 * An unscripted model answers with its own name.
 */
public final class TestRoute {
    /** A scripted model. It runs on a thread of its own, and may block. */
    public interface Model {
        Reply answer(Request request) throws Exception;
    }

    /** A scripted decision model. */
    public interface Decider {
        Question.Answer answer(Question question) throws CallException;
    }

    /** A call that a model received. */
    public record Sent(String target, Request request, Call.Purpose purpose) {}

    /** A turn's reply or failure, its receipt when the answer ended, and its receipt once later work is done. */
    public record Result(Reply reply, CallException failure, Receipt receipt, CompletableFuture<Receipt> completion) {
        public Receipt complete() {
            return completion.join();
        }
    }

    /** A target priced in dollars per million input tokens; output costs five times that, and a cache read a tenth. */
    public record Priced(String name, String input) implements Target {
        @Override
        public String model() {
            return name + "-model";
        }

        @Override
        public String provider() {
            return "test";
        }

        @Override
        public Optional<Price> price() {
            return Optional.of(new Price(rate("1"), rate("5"), rate("0.1"), rate("1.25"), rate("2")));
        }

        private Price.Rate rate(String factor) {
            return Price.Rate.of(new BigDecimal(input).multiply(new BigDecimal(factor)));
        }
    }

    public static final Target WEAK = new Priced("weak", "1");
    public static final Target STRONG = new Priced("strong", "10");
    public static final Target SPARE = new Priced("spare", "2");
    public static final Target JUDGE = new Priced("judge", "0.5");

    public final List<Sent> sent = new CopyOnWriteArrayList<>();
    public final List<String> warnings = new ArrayList<>();
    private final Map<String, Model> models = new ConcurrentHashMap<>();
    private final Route route;
    private volatile Instant now = Instant.parse("2026-10-22T09:30:00Z");
    private SessionStore store = new MemoryStore(() -> now);
    private TurnFactory runner = new TurnFactory(store, () -> now, new Random(1));
    private Decider decider;

    private TestRoute(Map<?, ?> settings, Map<String, RouteType> types) {
        Map<Object, Object> withId = new HashMap<>(settings);
        withId.putIfAbsent("id", "auto");
        ConfigTable table =
                ConfigTable.of((ConfigNode.Mapping) ConfigNode.of(withId), ConfigSource.inCode(warnings::add));
        Map<String, Target> targets =
                Stream.of(WEAK, STRONG, SPARE, JUDGE).collect(Collectors.toMap(Target::name, target -> target));
        route = Route.read(
                table, types, new TargetReferences(targets, Map.of("decider", new Priced("decider", "0.1"))));
        table.rejectUnknownKeys();
    }

    /** A route from the JSON of its table. */
    public static TestRoute of(String settings) {
        return of(Json.MAPPER.readValue(settings, Map.class));
    }

    public static TestRoute of(Map<?, ?> settings) {
        return of(settings, TestRoute.class.getClassLoader());
    }

    public static TestRoute of(Map<?, ?> settings, ClassLoader plugins) {
        return new TestRoute(settings, Route.types(plugins));
    }

    /** A route between weak and strong with this router, and further keys of any route. */
    public static TestRoute of(Router router, Map<String, ?> keys) {
        Map<String, Object> settings = new HashMap<>(keys);
        settings.putAll(Map.of("type", "test", "targets", List.of("weak", "strong")));
        return new TestRoute(settings, Map.of("test", new RouteType() {
            @Override
            public String name() {
                return "test";
            }

            @Override
            public Router create(Settings table) {
                table.get("targets").list().forEach(Settings.Value::target);
                return router;
            }
        }));
    }

    public TestRoute on(String target, Model model) {
        models.put(target, model);
        return this;
    }

    public TestRoute onQuestion(Decider scripted) {
        decider = scripted;
        return this;
    }

    /** Goes on as another process, on this store or a stand-in for it. */
    public TestRoute restart(Function<SessionStore, SessionStore> next) {
        store = next.apply(store);
        runner = new TurnFactory(store, () -> now, new Random(now.toEpochMilli() + sent.size()));
        return this;
    }

    public TurnFactory runner() {
        return runner;
    }

    public synchronized void advance(Duration time) {
        now = now.plus(time);
    }

    public List<Request> sentTo(String target) {
        return sent.stream()
                .filter(call -> call.target().equals(target))
                .map(Sent::request)
                .toList();
    }

    /** Runs a turn of the session "s". */
    public Result run(Conversation conversation) {
        return run(conversation, Map.of("x-session-id", "s"));
    }

    public Result run(Conversation conversation, Map<String, String> headers) {
        return run(new TurnRequest(route, Request.of(conversation), ClientIdentity.of(headers::get)));
    }

    public Result run(Conversation conversation, String caller, Target forced) {
        return run(new TurnRequest(route, Request.of(conversation), ClientIdentity.NONE, caller, null, forced, false));
    }

    private Result run(TurnRequest order) {
        RealTurn<ScriptedExchange> turn = runner.newTurn(order, session -> new Caller());
        TurnResult<ScriptedExchange> result = turn.execute();
        CompletableFuture<Receipt> completion = turn.finished().thenApply(FinishedTurn::receipt);
        if (result instanceof TurnResult.Failed<ScriptedExchange> failed) {
            if (failed.cause() instanceof RuntimeException fault) {
                throw fault;
            }
            return new Result(null, failed.failure(), failed.receipt(), completion);
        }
        return new Result(((TurnResult.Answered<ScriptedExchange>) result).reply(), null, result.receipt(), completion);
    }

    private final class Caller implements TurnHost<ScriptedExchange> {
        @Override
        public ScriptedExchange start(Target target, Request request, Call.Purpose purpose) {
            sent.add(new Sent(target.name(), request, purpose));
            Model model = models.getOrDefault(target.name(), unused -> Reply.of(target.name()));
            return new ScriptedExchange(target, () -> model.answer(request));
        }

        @Override
        public DecisionCall ask(Target target, Question question) {
            return ScriptedExchange.inquiry(target, decider, question);
        }
    }
}
