package dev.turnout.lab.internal.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.engine.internal.call.CallScope;
import dev.turnout.engine.internal.call.HttpCaller;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.call.Standings;
import dev.turnout.engine.internal.config.DecisionTarget;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.Transport;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.session.Digest;
import dev.turnout.routing.internal.store.MemoryStore;
import dev.turnout.routing.internal.turn.ModelCaller;
import dev.turnout.routing.internal.turn.Work;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.request.Mode;
import dev.turnout.wire.internal.request.Plan;
import dev.turnout.wire.internal.request.Seals;
import dev.turnout.wire.internal.request.UpstreamRequest;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Calls a route's judges for real, unless their verdict is cached. Any thread may use it. */
final class LiveJudges implements Judges, AutoCloseable {
    /** What this replay asked, and what it paid. The spend is null when a judge has no price. */
    record Bill(long calls, long cached, @Nullable BigDecimal spentUsd) {}

    private final Secrets secrets;
    private final Verdicts verdicts;
    private final BigDecimal cap;
    private final InstantSource clock;
    private @Nullable Vertx vertx;
    private @Nullable HttpCaller caller;
    private long calls;
    private long cached;
    private BigDecimal spent = BigDecimal.ZERO;
    private boolean unpriced;

    LiveJudges(Secrets secrets, Verdicts verdicts, BigDecimal cap, InstantSource clock) {
        this.secrets = secrets;
        this.verdicts = verdicts;
        this.cap = cap;
        this.clock = clock;
    }

    @Override
    public Verdict<Reply> consult(Target judge, Request request) throws CallException {
        ModelTarget target = (ModelTarget) judge;
        Plan plan = new Plan(Mode.BUFFERED, Seals.NONE, null);
        byte[] body = UpstreamRequest.build(request, target.judging(), plan, keys -> Map.of())
                .body();
        String digest = Digest.of(target.client().endpoint("").toString(), new String(body, UTF_8));
        Verdicts.Entry entry = recall(digest);
        if (entry == null) {
            ProviderCall call = caller(target, target.client().keys()).start(target, request, Call.Purpose.JUDGE);
            Receipt.Attempt last = settle(call);
            Reply reply = call.await();
            entry = keep(digest, new Verdicts.Entry(reply.text(), reply.stopReason(), Objects.requireNonNull(last)));
        }
        Reply reply = new Reply(Message.of(Role.ASSISTANT, entry.text()), entry.stopReason(), entry.usage());
        return new Verdict<>(reply, cost(target, entry));
    }

    @Override
    public Verdict<Question.Answer> ask(Target judge, Question question) throws CallException {
        DecisionTarget target = (DecisionTarget) judge;
        String digest = Digest.of(
                target.client().endpoint().toString(), target.model(), Json.MAPPER.writeValueAsString(question));
        Verdicts.Entry entry = recall(digest);
        if (entry == null) {
            ModelCaller.Inquiry inquiry =
                    caller(target, List.of(target.client().key())).ask(target, question);
            Receipt.Attempt last = settle(inquiry);
            String answer = Json.MAPPER.writeValueAsString(inquiry.await());
            entry = keep(digest, new Verdicts.Entry(answer, StopReason.END_TURN, Objects.requireNonNull(last)));
        }
        return new Verdict<>(Json.MAPPER.readValue(entry.text(), Question.Answer.class), cost(target, entry));
    }

    synchronized Bill bill() {
        return new Bill(calls, cached, unpriced ? null : spent.stripTrailingZeros());
    }

    @Override
    public synchronized void close() {
        if (vertx != null) {
            vertx.close().await();
            try {
                verdicts.prune();
            } catch (IOException e) {
                // No verdict was stored, or another replay is pruning: the next one tries again.
            }
        }
    }

    private Cost cost(PricedTarget target, Verdicts.Entry entry) {
        BillingReport report = new BillingReport(entry.costUsd(), null, null, null, false, null, List.of(), Map.of());
        return Cost.recorded(target.tariff()
                .charge(entry.usage(), report, BillingOptions.NONE, clock.instant())
                .usd());
    }

    private synchronized Verdicts.@Nullable Entry recall(String digest) {
        Optional<Verdicts.Entry> found = verdicts.find(digest);
        cached += found.isPresent() ? 1 : 0;
        return found.orElse(null);
    }

    private Verdicts.Entry keep(String digest, Verdicts.Entry entry) throws CallException {
        try {
            verdicts.keep(digest, entry);
            return entry;
        } catch (IOException e) {
            throw stop("its verdict could not be cached (" + e + "); check TURNOUT_HOME");
        }
    }

    /** Waits for a call's end, counts what it cost, and returns its last attempt. */
    private Receipt.@Nullable Attempt settle(Work call) {
        List<Receipt.Attempt> attempts = call.attempts();
        synchronized (this) {
            calls++;
            for (Receipt.Attempt attempt : attempts) {
                unpriced |= attempt.costUsd() == null;
                spent = spent.add(Objects.requireNonNullElse(attempt.costUsd(), BigDecimal.ZERO));
            }
        }
        return attempts.isEmpty() ? null : attempts.getLast();
    }

    private synchronized HttpCaller caller(Target judge, List<Secret> keys) throws CallException {
        if (keys.stream().anyMatch(Candidate::unset)) {
            throw stop("it has no key; export the variable that api_key_env names for the client " + judge.provider()
                    + ", or pass --no-judge to see the bounds");
        }
        if (spent.compareTo(cap) >= 0) {
            throw stop("this replay has spent " + Figures.dollars(spent) + " on it; raise --max-judge-usd");
        }
        if (caller == null) {
            vertx = Vertx.vertx();
            Transport transport = new Transport(vertx);
            Random jitter = new Random();
            UpstreamPlans plans = new UpstreamPlans(vertx, transport, new MemoryStore(clock), clock);
            caller = new HttpCaller(new CallScope(
                    new CallScope.Services(transport, new Standings(jitter), plans, clock, jitter),
                    vertx.getOrCreateContext(),
                    new CallScope.Client(Format.OPENAI_CHAT, false, true, Map.of()),
                    secrets,
                    Spending.UNLIMITED,
                    () -> "replay",
                    unused -> Map.of(),
                    Seals.NONE,
                    false));
        }
        return caller;
    }

    private static CallException stop(String reason) {
        return new CallException(CallException.Kind.LIMIT, 400, "replay_stopped", reason);
    }
}
