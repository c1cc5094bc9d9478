package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.ledger.internal.Accounts;
import dev.turnout.ledger.internal.Demand;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.ledger.internal.KeyStatus.Fit;
import dev.turnout.ledger.internal.Window;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.store.StoreException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Holds the calls of one turn to a key's allowances, and remembers where they left it. */
public final class AllowanceLimit implements SpendingLimit {
    /** The code of a refusal that is due only to calls in flight. */
    static final String RESERVED = "allowance_reserved";

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration FIRST_POLL = Duration.ofMillis(10);
    private static final Duration SLOWEST_POLL = Duration.ofMillis(200);

    private final Key key;
    private final Accounts accounts;
    private final InstantSource clock;
    private volatile @Nullable String session;
    private volatile @Nullable KeyStatus standing;
    private volatile @Nullable String source;

    private AllowanceLimit(Key key, Accounts accounts, InstantSource clock) {
        this.key = key;
        this.accounts = accounts;
        this.clock = clock;
    }

    /** The spending of one turn under this key. */
    public static SpendingLimit of(Key key, Accounts accounts, InstantSource clock) {
        return key.limited() ? new AllowanceLimit(key, accounts, clock) : SpendingLimit.UNLIMITED;
    }

    @Override
    public Reservation reserve(Claim claim) throws CallException {
        if (perSession()) {
            session = claim.session().get();
        }
        if (claim.target().free()) {
            return Reservation.NONE;
        }
        boolean topTier = UsageLevel.TOP_TIER.describes(claim.target());
        Accounts.Claim answer = awaitRoom(claim, topTier);
        standing = answer.standing();
        source = null;
        AllowanceErrors errors = new AllowanceErrors(key, answer.standing(), clock.instant());
        return switch (answer.fit()) {
            case Fit.Paid paid -> new Held(answer, paid, errors, topTier);
            case Fit.Spent spent -> throw errors.doesNotFit(spent.by(), claim);
            case Fit.Crowded crowded -> throw errors.crowded(crowded.by(), claim);
        };
    }

    /** Asks until calls in flight have given back enough. At the end of the wait, whatever is free will do. */
    private Accounts.Claim awaitRoom(Claim claim, boolean topTier) throws CallException {
        Instant deadline = clock.instant().plus(LONGEST_WAIT);
        long pause = FIRST_POLL.toMillis();
        while (clock.instant().isBefore(deadline)) {
            Accounts.Claim answer = ask(claim.demand(), topTier);
            if (!(answer.fit() instanceof Fit.Crowded)) {
                return answer;
            }
            if (claim.cancelled()
                    .copy()
                    .completeOnTimeout(false, pause, TimeUnit.MILLISECONDS)
                    .join()) {
                throw SpendingLimit.cancellation(claim);
            }
            pause = Math.min(2 * pause, SLOWEST_POLL.toMillis());
        }
        return ask(claim.demand().withoutWaiting(), topTier);
    }

    @Override
    public String payer() {
        return "a key with an allowance";
    }

    @Override
    public boolean perSession() {
        return key.allowances().stream().anyMatch(allowance -> allowance.window() == Window.SESSION);
    }

    @Override
    public boolean affords(PricedTarget target, Demand demand) {
        return standing()
                .filter(now -> !(now.fit(demand, UsageLevel.TOP_TIER.describes(target)) instanceof Fit.Spent))
                .isPresent();
    }

    @Override
    public Map<String, String> gaugeHeaders() {
        return standing().map(now -> Gauges.window(now).headers(source)).orElse(Map.of());
    }

    /** The standing that this turn last saw. A turn that reserved nothing reads it, if the store is up. */
    private Optional<KeyStatus> standing() {
        try {
            if (standing == null) {
                standing = accounts.standing(key, session);
            }
            return Optional.ofNullable(standing);
        } catch (StoreException e) {
            return Optional.empty();
        }
    }

    private Accounts.Claim ask(Demand demand, boolean topTier) throws CallException {
        try {
            return accounts.reserve(key, session, demand, topTier);
        } catch (StoreException e) {
            String message = "This key has an allowance, which cannot be checked now. " + e.getMessage();
            throw new CallException(CallException.Kind.LIMIT, 503, "store_unavailable", message, AllowanceErrors.SOON);
        }
    }

    private final class Held implements Reservation {
        private final Accounts.Claim claim;
        private final Fit.Paid paid;
        private final AllowanceErrors errors;
        private final boolean topTier;

        Held(Accounts.Claim claim, Fit.Paid paid, AllowanceErrors errors, boolean topTier) {
            this.claim = claim;
            this.paid = paid;
            this.errors = errors;
            this.topTier = topTier;
            source = paid.included().signum() == 0 && paid.credit().signum() > 0 ? "payg" : "included";
        }

        @Override
        public BigDecimal amount() {
            return paid.amount();
        }

        @Override
        public void shrink(BigDecimal amount) {
            claim.shrink(amount);
        }

        @Override
        public String settle(BigDecimal cost, boolean estimate) {
            standing = claim.settle(cost, estimate);
            String paidFrom = paid.creditFor(cost).signum() > 0 ? "payg" : "included";
            source = paidFrom;
            return paidFrom;
        }

        @Override
        public CallException refusal(String problem) {
            return errors.ofTightest(topTier, problem);
        }
    }
}
