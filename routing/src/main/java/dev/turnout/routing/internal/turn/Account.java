package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.session.Session;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that has happened in a turn so far, from which its receipt is written. */
final class Account {
    private record Entry(Work work, Call.Purpose purpose) {}

    private final String id;
    private final Instant time;
    private final TurnRunner.Order order;
    private final List<Entry> entries = new CopyOnWriteArrayList<>();
    private final List<Decision> decisions = new CopyOnWriteArrayList<>();
    private final List<String> changes = new CopyOnWriteArrayList<>();
    private volatile Turn.@Nullable Previous previous;
    private volatile @Nullable Exchange served;
    private volatile @Nullable String saidAs;
    private volatile boolean fellBack;
    private volatile boolean abandoned;
    private volatile boolean detached;

    Account(String id, Instant time, TurnRunner.Order order) {
        this.id = id;
        this.time = time.truncatedTo(ChronoUnit.MILLIS);
        this.order = order;
    }

    String id() {
        return id;
    }

    Instant time() {
        return time;
    }

    void enter(Work work, Call.Purpose purpose) {
        entries.add(new Entry(work, purpose));
        if (abandoned()) {
            work.cancel();
        }
    }

    void note(Decision decision) {
        decisions.add(decision);
    }

    void fellBack(Decision decision) {
        fellBack = true;
        note(decision);
    }

    void change(String change) {
        changes.add(change);
    }

    void follow(Turn.Previous turn) {
        previous = turn;
    }

    void serve(Answer<?> answer) {
        switch (answer) {
            case Answer.Called<?> called -> served = called.exchange();
            case Answer.Said<?> said -> saidAs = said.model();
        }
    }

    String servedName() {
        Exchange exchange = served;
        return exchange == null
                ? Objects.requireNonNull(saidAs)
                : exchange.target().name();
    }

    /** From here on the client's leaving stops nothing. */
    void detach() {
        detached = true;
    }

    void abandon() {
        abandoned = true;
        if (!detached) {
            cancelAll();
        }
    }

    boolean abandoned() {
        return abandoned && !detached;
    }

    boolean calledAnyone() {
        return entries.stream().anyMatch(entry -> !entry.work().attempts().isEmpty());
    }

    void cancelAll() {
        entries.forEach(entry -> entry.work().cancel());
    }

    /** A complete receipt waits for every call to end; an incomplete one lists those that have. */
    Receipt receipt(Receipt.Result result, @Nullable String error, Session session, boolean complete) {
        Exchange answer = served;
        Target target = answer == null ? null : answer.target();
        String fallbackModel = answer == null ? null : answer.fallbackModel();
        List<Receipt.Attempt> calls = new ArrayList<>();
        for (Entry entry : entries) {
            if (complete || entry.work().ended()) {
                entry.work().attempts().forEach(attempt -> calls.add(as(purposeOf(entry, attempt), attempt)));
            }
        }
        BigDecimal known = calls.stream()
                .map(Receipt.Attempt::costUsd)
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .stripTrailingZeros();
        if (calls.stream().anyMatch(call -> "payg".equals(call.spendSource()))) {
            change("paid from the key's credit: an allowance is spent, and keep-going is on");
        }
        return new Receipt(
                Receipt.VERSION,
                id,
                time,
                order.caller(),
                session.knownId(),
                session.knownAgent(),
                order.parentId(),
                order.route().id(),
                order.route().backend(),
                result,
                complete,
                target == null ? saidAs : target.name(),
                target == null ? null : target.provider(),
                target == null ? saidAs : Objects.requireNonNullElse(fallbackModel, target.model()),
                answer == null ? null : answer.reasoningEffort(),
                answer == null ? "normal" : answer.serviceTier(),
                fellBack || fallbackModel != null,
                target == null || fallbackModel == null
                        ? decisions
                        : Stream.concat(decisions.stream(), Stream.of(providerFallback(target, fallbackModel)))
                                .toList(),
                calls,
                Stream.concat(answer == null ? Stream.empty() : answer.changes().stream(), changes.stream())
                        .distinct()
                        .toList(),
                calls.stream().allMatch(call -> call.costUsd() != null) ? known : null,
                known,
                target == null || result != Receipt.Result.ANSWERED
                        ? null
                        : new Baseline(order.route().targets(), previous, time)
                                .of(
                                        target,
                                        calls,
                                        Objects.requireNonNull(answer).serviceTier()),
                error);
    }

    private static Decision providerFallback(Target target, String model) {
        return Decision.of(target, "The provider fell back from " + target.model() + " to " + model + ".")
                .from("provider_fallback");
    }

    private Receipt.Purpose purposeOf(Entry entry, Receipt.Attempt attempt) {
        if (entry.purpose() == Call.Purpose.JUDGE) {
            return Receipt.Purpose.JUDGE;
        }
        if (attempt.purpose() == Receipt.Purpose.FAILED) {
            return Receipt.Purpose.FAILED;
        }
        return entry.work().equals(served) ? Receipt.Purpose.ANSWER : Receipt.Purpose.DISCARDED;
    }

    private static Receipt.Attempt as(Receipt.Purpose purpose, Receipt.Attempt attempt) {
        return new Receipt.Attempt(
                purpose,
                attempt.label(),
                attempt.provider(),
                attempt.model(),
                attempt.status(),
                attempt.latencyMs(),
                attempt.usage(),
                attempt.costUsd(),
                attempt.costSource(),
                attempt.error(),
                attempt.spendSource(),
                attempt.estimatedCostUsd(),
                attempt.extras());
    }
}
