package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.engine.internal.plan.PlanRefusal;
import dev.turnout.ledger.internal.Accounts;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Standing;
import dev.turnout.ledger.internal.Standing.Fit;
import dev.turnout.ledger.internal.Standing.Reading;
import dev.turnout.ledger.internal.Window;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.store.StoreException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the calls of one turn to a key's allowances, and remembers where they left it. */
public final class KeySpending implements Spending {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Map<String, String> SOON = Map.of("retry-after", "1");

    private final Key key;
    private final Accounts accounts;
    private final InstantSource clock;
    private volatile @Nullable String session;
    private volatile @Nullable Standing standing;
    private volatile @Nullable String source;

    private KeySpending(Key key, Accounts accounts, InstantSource clock) {
        this.key = key;
        this.accounts = accounts;
        this.clock = clock;
    }

    /** The spending of one turn under this key. */
    public static Spending of(Key key, Accounts accounts, InstantSource clock) {
        return key.limited() ? new KeySpending(key, accounts, clock) : Spending.UNLIMITED;
    }

    @Override
    public Reservation reserve(Claim claim) throws CallException {
        if (perSession()) {
            session = claim.session().get();
        }
        if (WorstCase.free(claim.target())) {
            return cost -> null;
        }
        BigDecimal amount = WorstCase.of(claim);
        Accounts.Claim answer = ask(amount, UsageLevel.TOP_TIER.describes(claim.target()));
        standing = answer.standing();
        source = null;
        return switch (answer.fit()) {
            case Fit.Paid paid -> hold(answer, paid.fromCredit() ? "payg" : "included");
            case Fit.Spent spent -> throw spent(spent.by(), answer.standing(), claim, amount);
            case Fit.Crowded crowded -> throw crowded(crowded.by(), amount);
        };
    }

    @Override
    public @Nullable Integer outputLimit(PricedTarget target) {
        return WorstCase.free(target) ? null : WorstCase.outputLimit(target);
    }

    @Override
    public boolean perSession() {
        return key.allowances().stream().anyMatch(allowance -> allowance.window() == Window.SESSION);
    }

    @Override
    public boolean affords(Claim claim) {
        try {
            if (WorstCase.free(claim.target())) {
                return true;
            }
            BigDecimal amount = WorstCase.of(claim);
            return standing()
                    .filter(now ->
                            !(now.fit(amount, UsageLevel.TOP_TIER.describes(claim.target())) instanceof Fit.Spent))
                    .isPresent();
        } catch (CallException unbounded) {
            return false;
        }
    }

    @Override
    public Map<String, String> gaugeHeaders() {
        return standing().map(now -> Gauges.window(now).headers(source)).orElse(Map.of());
    }

    /** The standing that this turn last saw. A turn that reserved nothing reads it, if the store is up. */
    private Optional<Standing> standing() {
        try {
            if (standing == null) {
                standing = accounts.standing(key, session);
            }
            return Optional.ofNullable(standing);
        } catch (StoreException e) {
            return Optional.empty();
        }
    }

    private Accounts.Claim ask(BigDecimal amount, boolean topTier) throws CallException {
        try {
            return accounts.reserve(key, session, amount, topTier, PATIENCE);
        } catch (StoreException e) {
            String message = "This key has an allowance, which cannot be checked now. " + e.getMessage();
            throw new CallException(CallException.Kind.LIMIT, 503, "store_unavailable", message, SOON);
        }
    }

    private Reservation hold(Accounts.Claim held, String paidFrom) {
        source = paidFrom;
        return cost -> {
            standing = held.settle(cost);
            return paidFrom;
        };
    }

    private CallException spent(Reading by, Standing now, Claim claim, BigDecimal amount) {
        String message = ("The %s allowance of key %s (%s) is spent for this call: %s needs up to %s, and %s is left."
                        + " %s No other model was tried.%s%s")
                .formatted(
                        by.allowance().name(),
                        key.name(),
                        Dollars.exact(by.allowance().usd()),
                        claim.target().model(),
                        Dollars.exact(amount),
                        Dollars.exact(by.balance().left()),
                        by.resetsAt() == null
                                ? "It never resets; a new session has its own."
                                : "It " + Gauge.resets(by.resetsAt(), clock.instant()) + ".",
                        by.balance().left().signum() > 0 && claim.outputTokens() != null
                                ? " A shorter conversation or an output limit under " + claim.outputTokens()
                                        + " needs less."
                                : "",
                        credit(now, amount));
        return new CallException(CallException.Kind.LIMIT, 402, PlanRefusal.CODE, message);
    }

    private static String credit(Standing now, BigDecimal amount) {
        BigDecimal credit = now.credit().left();
        if (credit.compareTo(amount) >= 0) {
            return " The key has " + Dollars.exact(credit) + " of credit: to keep going on it, PATCH"
                    + " /api/billing/keep-going-on-credits with {\"enabled\": true}.";
        }
        return credit.signum() > 0
                ? " Its " + Dollars.exact(credit) + " of credit is too little; an admin can grant more."
                : " An admin can grant the key credit.";
    }

    private CallException crowded(Reading by, BigDecimal amount) {
        String message = ("This call needs up to %s, and other calls in flight have reserved what key %s has left"
                        + " under its %s allowance. Try again when they have ended.")
                .formatted(Dollars.exact(amount), key.name(), by.allowance().name());
        return new CallException(CallException.Kind.LIMIT, 429, "allowance_reserved", message, SOON);
    }
}
