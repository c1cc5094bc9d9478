package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.engine.internal.plan.PlanRefusal;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.routing.CallException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;

/** Tells a key's holder why a call was refused, and what would help. */
record AllowanceErrors(Key key, KeyStatus standing, Instant now) {
    static final Map<String, String> SOON = Map.of("retry-after", "1");

    CallException doesNotFit(KeyStatus.Reading by, SpendingLimit.Claim claim) {
        BigDecimal least = claim.demand().least();
        BigDecimal left = by.balance().left();
        if (least.compareTo(by.allowance().usd()) > 0 && left.signum() > 0) {
            return refusal(
                    by,
                    "is smaller than this one call: " + claim.exceeds(left)
                            + " Send less, or ask an admin to raise it.",
                    least);
        }
        String state = left.signum() == 0 ? "is spent" : "has too little left for this call";
        return refusal(by, state + ": " + claim.exceeds(left) + " " + reset(by), least);
    }

    /** A problem that is due to the allowance with the least room. */
    CallException ofTightest(boolean topTier, String problem) {
        KeyStatus.Reading by =
                standing.tightest(topTier, KeyStatus.Balance::free).orElseThrow();
        return refusal(by, problem + " " + reset(by), BigDecimal.ZERO);
    }

    CallException crowded(KeyStatus.Reading by, SpendingLimit.Claim claim) {
        String message =
                "Other calls in flight have reserved what key %s has left under its %s allowance: %s Try again when they have ended."
                        .formatted(
                                key.name(),
                                by.allowance().name(),
                                claim.exceeds(by.balance().free()));
        return new CallException(CallException.Kind.LIMIT, 429, AllowanceLimit.RESERVED, message, SOON);
    }

    private CallException refusal(KeyStatus.Reading by, String problem, BigDecimal needed) {
        String message = "The %s allowance of key %s (%s) %s No other model was tried. %s"
                .formatted(
                        by.allowance().name(),
                        key.name(),
                        Dollars.exact(by.allowance().usd()),
                        problem,
                        credit(needed.subtract(by.balance().left())));
        return new CallException(CallException.Kind.LIMIT, 402, PlanRefusal.CODE, message);
    }

    private String reset(KeyStatus.Reading by) {
        return by.resetsAt() == null
                ? "It never resets; a new session has its own."
                : "It " + Gauge.resets(by.resetsAt(), now) + ".";
    }

    private String credit(BigDecimal missing) {
        BigDecimal credit = standing.credit().left();
        if (credit.signum() == 0) {
            return "An admin can grant the key credit.";
        }
        return !standing.keepGoing() && credit.compareTo(missing) >= 0
                ? "The key has " + Dollars.exact(credit)
                        + " of credit: to keep going on it, PATCH /api/billing/keep-going-on-credits with {\"enabled\": true}."
                : "Its " + Dollars.exact(credit) + " of credit is too little; an admin can grant more.";
    }
}
