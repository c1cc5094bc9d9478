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
import dev.turnout.routing.internal.config.Node;
import dev.turnout.routing.internal.config.Origin;
import dev.turnout.routing.internal.config.References;
import dev.turnout.routing.internal.config.Table;
import dev.turnout.routing.internal.session.Identity;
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
    private TurnRunner runner = new TurnRunner(store, () -> now, new Random(1));
    private Decider decider;

    private TestRoute(Map<?, ?> settings, Map<String, RouteType> types) {
        Map<Object, Object> withId = new HashMap<>(settings);
        withId.putIfAbsent("id", "auto");
        Table table = Table.of((Node.Mapping) Node.of(withId), Origin.inCode(warnings::add));
        Map<String, Target> targets =
                Stream.of(WEAK, STRONG, SPARE, JUDGE).collect(Collectors.toMap(Target::name, target -> target));
        route = Route.read(table, types, new References(targets, Map.of("decider", new Priced("decider", "0.1"))));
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
        runner = new TurnRunner(store, () -> now, new Random(now.toEpochMilli() + sent.size()));
        return this;
    }

    public TurnRunner runner() {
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
        return run(new TurnRunner.Order(route, Request.of(conversation), Identity.of(headers::get), null, null));
    }

    public Result run(Conversation conversation, String caller, Target forced) {
        return run(new TurnRunner.Order(route, Request.of(conversation), Identity.NONE, caller, forced));
    }

    private Result run(TurnRunner.Order order) {
        CompletableFuture<Receipt> completion = new CompletableFuture<>();
        RunningTurn<ScriptedExchange> turn = runner.begin(order, session -> new Caller(), receipt -> {
            if (receipt.complete()) {
                completion.complete(receipt);
            }
        });
        try {
            Reply reply = switch (turn.answer(turn.decide())) {
                case Answer.Called<ScriptedExchange> called -> called.exchange().await();
                case Answer.Said<ScriptedExchange> said -> said.reply();
            };
            return new Result(reply, null, turn.answered(reply), completion);
        } catch (CallException e) {
            return new Result(null, e, turn.failed(e), completion);
        }
    }

    private final class Caller implements ModelCaller<ScriptedExchange> {
        @Override
        public ScriptedExchange start(Target target, Request request, Call.Purpose purpose) {
            sent.add(new Sent(target.name(), request, purpose));
            Model model = models.getOrDefault(target.name(), unused -> Reply.of(target.name()));
            return new ScriptedExchange(target, () -> model.answer(request));
        }

        @Override
        public Inquiry ask(Target target, Question question) {
            return ScriptedExchange.inquiry(target, decider, question);
        }
    }
}
