package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.call.AttemptFailure.Remedy;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.routing.CallException;
import dev.turnout.wire.internal.protocol.Protocol;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides for one call whether to try again, when, and with which key; and tells other calls what it learns. */
final class RetryPolicy {
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(2);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
    private static final Duration LONGEST_COOLDOWN = Duration.ofHours(1);
    private static final Duration HUNG_JUDGE_REST = Duration.ofMinutes(5);
    private static final Duration KEY_REST = Duration.ofHours(1);
    private static final Duration REFUSED_KEY_REST = Duration.ofMinutes(5);

    private final ModelTarget target;
    private final Provider provider;
    private final ProviderClient providers;
    private final ProviderHealth health;
    private final boolean judge;

    /** What cools down. A judge's failures must not keep the same model from answering. */
    private final String cooled;

    private @Nullable Instant deadline;
    private final Set<Secret> refused = new HashSet<>();
    private @Nullable Secret key;
    private int retries;
    private boolean keyWasThrottled;

    RetryPolicy(ModelTarget target, ProviderClient providers, @Nullable Duration timeout, boolean judge) {
        this.judge = judge;
        this.cooled = target.model() + (judge ? " as a judge" : "");
        this.target = target;
        this.provider = target.client();
        this.providers = providers;
        this.health = providers.health(provider);
        this.deadline = timeout == null ? null : now().plus(timeout);
        this.key = health.keys().first(target.model(), now());
        health.earnRetry();
    }

    @Nullable
    Secret key() {
        return key;
    }

    /** Leaves a wait that is not the provider's out of the deadline. */
    void excludeTimeSince(Instant start) {
        deadline = deadline == null ? null : deadline.plus(Duration.between(start, now()));
    }

    @Nullable
    Duration timeLeft() {
        return deadline == null ? null : Duration.between(now(), deadline);
    }

    /** The wait before the first attempt. A target that is cooling down and not worth waiting for fails the call. */
    Duration beforeFirstAttempt() throws CallException {
        ProviderHealth.Cooldown cooldown = health.cooldown(cooled, now());
        if (cooldown == null) {
            return Duration.ZERO;
        }
        Duration left = Duration.between(now(), cooldown.until());
        if (cooldown.worthWaiting() && provider.timeouts().maxRetries() > 0 && affordable(left)) {
            return spread(left);
        }
        throw new CallException(
                CallException.Kind.UNAVAILABLE,
                503,
                "temporarily_unavailable",
                AttemptFailure.describe(target) + " is cooling down after " + cooldown.why() + "; try again in "
                        + left.toMillis() + " ms",
                RetryAfter.header(left));
    }

    /** The wait before the next attempt, or empty to give up. */
    Optional<Duration> after(AttemptFailure attemptFailure) {
        Optional<Duration> wait = switch (attemptFailure.remedy()) {
            case RETRY, ASK_AGAIN -> retry(attemptFailure);
            case THROTTLED -> throttled(attemptFailure);
            case KEY_EMPTY -> rotate(attemptFailure, null, KEY_REST);
            case KEY_CAPPED -> rotate(attemptFailure, target.model(), KEY_REST);
            case KEY_REFUSED -> rotate(attemptFailure, null, REFUSED_KEY_REST);
            case COOL_DOWN, NONE -> Optional.empty();
        };
        if (judge
                && attemptFailure.failure().kind() == CallException.Kind.TIMEOUT
                && provider.timeouts().cooldown().isPositive()
                && provider.timeouts().deadline() == null) {
            cool(HUNG_JUDGE_REST, false, attemptFailure);
        } else if (concernsOthers(attemptFailure.remedy())) {
            Duration asked = Objects.requireNonNullElse(attemptFailure.retryAfter(), Duration.ZERO);
            if (wait.isEmpty()) {
                cool(Collections.max(List.of(asked, provider.timeouts().cooldown())), false, attemptFailure);
            } else if (wait.get().isPositive() && asked.isPositive()) {
                cool(asked, true, attemptFailure);
            }
        }
        return wait;
    }

    /** A throttled key gets one more try, unless the provider names a wait that another key can spare us. */
    private Optional<Duration> throttled(AttemptFailure attemptFailure) {
        String model = provider.protocol().has(Protocol.Trait.RATE_LIMITS_BY_MODEL) ? target.model() : null;
        boolean rotateFirst = keyWasThrottled || attemptFailure.retryAfter() != null;
        keyWasThrottled = true;
        return rotateFirst
                ? rotate(attemptFailure, model, KEY_REST).or(() -> retry(attemptFailure))
                : retry(attemptFailure).or(() -> rotate(attemptFailure, model, KEY_REST));
    }

    private Optional<Duration> retry(AttemptFailure attemptFailure) {
        Duration backoff = Collections.min(List.of(FIRST_BACKOFF.multipliedBy(1L << retries), LONGEST_BACKOFF));
        Duration asked = attemptFailure.retryAfter();
        Duration wait = asked != null
                ? asked
                : backoff.multipliedBy(providers.random().nextInt(50, 101)).dividedBy(100);
        if (retries >= provider.timeouts().maxRetries() || !affordable(wait) || !health.spendRetry()) {
            return Optional.empty();
        }
        retries++;
        return Optional.of(asked != null ? spread(asked) : wait);
    }

    private Optional<Duration> rotate(AttemptFailure attemptFailure, @Nullable String model, Duration rest) {
        if (key == null) {
            return Optional.empty();
        }
        refused.add(key);
        health.keys().rest(key, model, now().plus(Objects.requireNonNullElse(attemptFailure.retryAfter(), rest)));
        Secret next = health.keys().next(target.model(), now(), refused);
        if (next == null) {
            return Optional.empty();
        }
        key = next;
        keyWasThrottled = false;
        return Optional.of(Duration.ZERO);
    }

    /** A forwarded key's limits are its owner's alone. */
    private boolean concernsOthers(Remedy remedy) {
        return provider.timeouts().cooldown().isPositive()
                && switch (remedy) {
                    case RETRY, COOL_DOWN -> true;
                    case THROTTLED ->
                        !provider.forwardAuth() && provider.timeouts().fallbackOnRateLimit();
                    case KEY_EMPTY -> !provider.forwardAuth();
                    case ASK_AGAIN, KEY_CAPPED, KEY_REFUSED, NONE -> false;
                };
    }

    private void cool(Duration length, boolean worthWaiting, AttemptFailure attemptFailure) {
        Instant until = now().plus(Collections.min(List.of(length, LONGEST_COOLDOWN)));
        health.cool(
                cooled,
                new ProviderHealth.Cooldown(
                        until, worthWaiting, attemptFailure.failure().summary()));
    }

    private boolean affordable(Duration wait) {
        Duration left = timeLeft();
        return wait.compareTo(LONGEST_WAIT) <= 0 && (left == null || wait.compareTo(left) < 0);
    }

    /** Up to a tenth longer, so that calls which were told the same time do not all return together. */
    private Duration spread(Duration wait) {
        return wait.multipliedBy(providers.random().nextInt(100, 111)).dividedBy(100);
    }

    private Instant now() {
        return providers.clock().instant();
    }
}
