package dev.turnout.lab.internal.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.engine.internal.call.HttpModelCaller;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.engine.internal.call.ProviderClient;
import dev.turnout.engine.internal.config.DecisionTarget;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.PaidCall;
import dev.turnout.routing.internal.turn.TurnHost;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.UpstreamRequest;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls a route's judges for real, unless their verdict is cached. Any thread may use it. */
final class LiveJudges implements Judges, AutoCloseable {
    /** What this replay asked, and what it paid. The spend is null when a judge has no price. */
    record Bill(long calls, long cached, @Nullable BigDecimal spentUsd) {}

    private final Secrets secrets;
    private final VerdictCache verdicts;
    private final BigDecimal cap;
    private final InstantSource clock;
    private @Nullable Vertx vertx;
    private @Nullable HttpModelCaller caller;
    private long calls;
    private long cached;
    private BigDecimal spent = BigDecimal.ZERO;
    private boolean unpriced;

    LiveJudges(Secrets secrets, VerdictCache verdicts, BigDecimal cap, InstantSource clock) {
        this.secrets = secrets;
        this.verdicts = verdicts;
        this.cap = cap;
        this.clock = clock;
    }

    @Override
    public Verdict<Reply> consult(Target judge, Request request) throws CallException {
        ModelTarget target = (ModelTarget) judge;
        CallOptions plan = new CallOptions(CallOptions.Mode.BUFFERED, CallOptions.Signatures.NONE, null);
        byte[] body = UpstreamRequest.build(request, target.judging(), plan, keys -> Map.of())
                .body();
        String digest = Digest.of(
                target.client()
                        .endpoint(Protocol.Operation.GENERATE, target.model())
                        .toString(),
                new String(body, UTF_8));
        VerdictCache.Entry entry = recall(digest);
        if (entry == null) {
            ProviderCall call = caller(target, target.client().keys()).start(target, request, Call.Purpose.JUDGE);
            Receipt.Attempt last = settle(call);
            Reply reply = call.await();
            entry = keep(
                    digest, new VerdictCache.Entry(reply.text(), reply.stopReason(), Objects.requireNonNull(last)));
        }
        Reply reply = new Reply(Message.of(Role.ASSISTANT, entry.text()), entry.stopReason(), entry.usage());
        return new Verdict<>(reply, cost(target, entry));
    }

    @Override
    public Verdict<Question.Answer> ask(Target judge, Question question) throws CallException {
        DecisionTarget target = (DecisionTarget) judge;
        String digest = Digest.of(
                target.client().endpoint().toString(), target.model(), Json.MAPPER.writeValueAsString(question));
        VerdictCache.Entry entry = recall(digest);
        if (entry == null) {
            TurnHost.DecisionCall inquiry =
                    caller(target, List.of(target.client().key())).ask(target, question);
            Receipt.Attempt last = settle(inquiry);
            String answer = Json.MAPPER.writeValueAsString(inquiry.await());
            entry = keep(digest, new VerdictCache.Entry(answer, StopReason.END_TURN, Objects.requireNonNull(last)));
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

    private ReplayCost cost(PricedTarget target, VerdictCache.Entry entry) {
        BillingReport report = new BillingReport(entry.costUsd(), null, null, null, false, null, List.of(), Map.of());
        return ReplayCost.recorded(target.tariff()
                .charge(entry.usage(), report, BillingOptions.NONE, clock.instant())
                .usd());
    }

    private synchronized VerdictCache.@Nullable Entry recall(String digest) {
        Optional<VerdictCache.Entry> found = verdicts.find(digest);
        cached += found.isPresent() ? 1 : 0;
        return found.orElse(null);
    }

    private VerdictCache.Entry keep(String digest, VerdictCache.Entry entry) throws CallException {
        try {
            verdicts.keep(digest, entry);
            return entry;
        } catch (IOException e) {
            throw stop("its verdict could not be cached (" + e + "); check TURNOUT_HOME");
        }
    }

    /** Waits for a call's end, counts what it cost, and returns its last attempt. */
    private Receipt.@Nullable Attempt settle(PaidCall call) {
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

    private synchronized HttpModelCaller caller(Target judge, List<Secret> keys) throws CallException {
        if (keys.stream().anyMatch(RouteUnderTest::unset)) {
            throw stop("it has no key; export the variable that api_key_env names for the client " + judge.provider()
                    + ", or pass --no-judge to see the bounds");
        }
        if (spent.compareTo(cap) >= 0) {
            throw stop("this replay has spent " + Figures.dollars(spent) + " on it; raise --max-judge-usd");
        }
        if (caller == null) {
            vertx = Vertx.vertx();
            caller = ProviderClient.standalone(
                    vertx, clock, secrets, new HttpModelCaller.Client(null, false, true, Map.of()));
        }
        return caller;
    }

    private static CallException stop(String reason) {
        return new CallException(CallException.Kind.LIMIT, 400, "replay_stopped", reason);
    }
}
