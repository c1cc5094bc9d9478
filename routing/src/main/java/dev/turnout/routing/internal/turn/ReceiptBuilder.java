package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.session.Session;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Texts;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that has happened in a turn so far, from which its receipt is written. */
final class ReceiptBuilder {
    private static final int LONGEST_REFUSAL = 2000;

    private record Entry(PaidCall call, Call.Purpose purpose) {}

    private record Shadow(Target target, Usage usage) {}

    private final String id;
    private final Instant time;
    private final TurnRequest asked;
    private final List<Entry> entries = new CopyOnWriteArrayList<>();
    private final List<Decision> decisions = new CopyOnWriteArrayList<>();
    private final List<String> changes = new CopyOnWriteArrayList<>();
    private volatile Turn.@Nullable Previous previous;
    private volatile @Nullable HostCall served;
    private volatile @Nullable String saidAs;
    private volatile @Nullable Shadow shadow;
    private volatile boolean fellBack;
    private volatile boolean abandoned;
    private volatile boolean detached;

    ReceiptBuilder(String id, Instant time, TurnRequest asked) {
        this.id = id;
        this.time = time.truncatedTo(ChronoUnit.MILLIS);
        this.asked = asked;
    }

    String id() {
        return id;
    }

    Instant time() {
        return time;
    }

    void enter(PaidCall call, Call.Purpose purpose) {
        entries.add(new Entry(call, purpose));
        if (abandoned()) {
            call.cancel();
        }
    }

    void note(Decision decision) {
        decisions.add(decision);
    }

    void fellBack(Target failed, CallException failure, Target next) {
        fellBack = true;
        note(Decision.of(next, failed.name() + " failed with " + failure.summary())
                .from(
                        switch (failure.kind()) {
                            case OVERFLOW -> "fallback:context_window";
                            case UNSUPPORTED -> "fallback:unsupported";
                            default -> "fallback:unavailable";
                        }));
    }

    void change(String change) {
        changes.add(change);
    }

    void follow(Turn.Previous turn) {
        previous = turn;
    }

    void serve(HostCall answer) {
        served = answer;
    }

    /** The target that the router chose in shadow mode, and the tokens that it would have been billed. */
    void shadow(Target target, Usage usage) {
        shadow = new Shadow(target, usage);
    }

    void say(String model) {
        saidAs = model;
    }

    String servedName() {
        HostCall answer = served;
        return answer == null ? Objects.requireNonNull(saidAs) : answer.target().name();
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

    void cancelAll() {
        entries.forEach(entry -> entry.call().cancel());
    }

    /** A complete receipt waits for every call to end; an incomplete one lists those that have. */
    Receipt build(@Nullable CallException failure, Session session, boolean complete) {
        HostCall answer = served;
        Target target = answer == null ? null : answer.target();
        String fallbackModel = answer == null ? null : answer.fallbackModel();
        List<Receipt.Attempt> calls = new ArrayList<>();
        for (Entry entry : entries) {
            if (complete || entry.call().ended()) {
                entry.call().attempts().forEach(attempt -> calls.add(as(purposeOf(entry, attempt), attempt)));
            }
        }
        BigDecimal known = calls.stream()
                .map(Receipt.Attempt::costUsd)
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .stripTrailingZeros();
        Receipt.Result result = resultOf(failure, calls);
        if (calls.stream().anyMatch(call -> "payg".equals(call.spendSource()))) {
            change("paid from the key's credit: an allowance is spent, and keep-going is on");
        }
        return new Receipt(
                Receipt.VERSION,
                id,
                time,
                asked.key(),
                session.knownId(),
                session.knownAgent(),
                asked.parentId(),
                asked.route().id(),
                asked.route().backend(),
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
                        : new BaselineCost(asked.route().targets(), previous, time)
                                .of(
                                        target,
                                        calls,
                                        Objects.requireNonNull(answer).serviceTier()),
                failure == null ? null : failure.summary(),
                null,
                shadowCost(calls),
                (target == null
                                || failure != null
                                || asked.route().targets().stream().noneMatch(Target::flatRate))
                        ? null
                        : Boolean.valueOf(!target.flatRate()),
                failure != null && result == Receipt.Result.REFUSED
                        ? Texts.middle(failure.getMessage(), LONGEST_REFUSAL)
                        : null);
    }

    /** The chosen target's answer, its judges, and any answer that it would have discarded. */
    private @Nullable BigDecimal shadowCost(List<Receipt.Attempt> calls) {
        Shadow chosen = shadow;
        if (chosen == null
                || chosen.target().price().isEmpty()
                || calls.stream().anyMatch(call -> call.purpose() == Receipt.Purpose.JUDGE && call.costUsd() == null)) {
            return null;
        }
        BigDecimal cost = chosen.target().price().get().cost(chosen.usage());
        for (Receipt.Attempt call : calls) {
            boolean answer = call.purpose() == Receipt.Purpose.ANSWER;
            boolean own = call.label().equals(chosen.target().name()) && call.purpose() != Receipt.Purpose.JUDGE;
            if (answer && own && chosen.usage().equals(call.usage()) && call.costUsd() != null) {
                cost = cost.subtract(chosen.target().price().get().cost(chosen.usage()))
                        .add(call.costUsd());
            } else if (!answer && !own && call.costUsd() != null) {
                cost = cost.add(call.costUsd());
            }
        }
        return cost.stripTrailingZeros();
    }

    /** The attempts of each call, with when they were sent. */
    List<CallRecord> calls(long turnStartNanos) {
        List<CallRecord> calls = new ArrayList<>();
        for (Entry entry : entries) {
            List<Long> starts = entry.call().starts();
            List<Receipt.Attempt> attempts = entry.call().attempts();
            if (!starts.isEmpty()) {
                calls.add(new CallRecord(IntStream.range(0, starts.size())
                        .mapToObj(i -> new CallRecord.Try(
                                as(purposeOf(entry, attempts.get(i)), attempts.get(i)),
                                Duration.ofNanos(starts.get(i) - turnStartNanos)))
                        .toList()));
            }
        }
        return calls;
    }

    private static Receipt.Result resultOf(@Nullable CallException failure, List<Receipt.Attempt> calls) {
        return failure == null
                ? Receipt.Result.ANSWERED
                : switch (failure.kind()) {
                    case CANCELLED -> Receipt.Result.CANCELLED;
                    case LIMIT -> Receipt.Result.REFUSED;
                    case REJECTED, UNSUPPORTED ->
                        failure.status() < 500 && calls.isEmpty() ? Receipt.Result.REFUSED : Receipt.Result.FAILED;
                    default -> Receipt.Result.FAILED;
                };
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
        return entry.call().equals(served) ? Receipt.Purpose.ANSWER : Receipt.Purpose.DISCARDED;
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
