package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.agent.Halt;
import dev.turnout.delegation.internal.child.Budget;
import dev.turnout.delegation.internal.child.PatientSpending;
import dev.turnout.engine.internal.allowance.Dollars;
import dev.turnout.engine.internal.allowance.WorstCase;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.routing.CallException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** {@code --max-usd}: it covers every sitting of an experiment together. */
final class Cap {
    private static final System.Logger LOG = System.getLogger(Cap.class.getName());

    private final BigDecimal limit;
    private final Journal journal;
    private final Budget budget;

    Cap(BigDecimal limit, Journal journal) {
        this.limit = limit;
        this.journal = journal;
        this.budget = new Budget(limit.subtract(journal.spent()).max(BigDecimal.ZERO));
    }

    /**
     * Holds a turn to the cap, and then to its key's allowance.
     *
     * @param refusal takes the run's first refusal, after which all its calls are refused: a router would carry on
     *     without a judge that it cannot pay, and that is not the route under test
     */
    Spending over(Spending allowance, Halt halt, AtomicReference<@Nullable CallException> refusal) {
        Spending held = budget.over(new PatientSpending(allowance, halt), halt);
        return new Spending() {
            @Override
            public Reservation reserve(Claim claim) throws CallException {
                CallException earlier = refusal.get();
                if (earlier != null) {
                    throw earlier;
                }
                try {
                    return journaled(held, claim);
                } catch (CallException e) {
                    if (e.kind() == CallException.Kind.LIMIT) {
                        refusal.compareAndSet(null, e);
                    }
                    throw e;
                }
            }

            // The same to the end: replies cut short to fit the last dollars would be scored as wrong.
            @Override
            public @Nullable Integer outputLimit(PricedTarget target) {
                return WorstCase.free(target) ? null : WorstCase.outputLimit(target);
            }

            @Override
            public boolean perSession() {
                return held.perSession();
            }
        };
    }

    private Spending.Reservation journaled(Spending held, Spending.Claim claim) throws CallException {
        BigDecimal worst =
                WorstCase.free(claim.target()) ? BigDecimal.ZERO : WorstCase.of(claim, "an experiment with a cap");
        Spending.Reservation reservation;
        try {
            reservation = held.reserve(claim);
        } catch (CallException e) {
            throw e.code().equals(Budget.SPENT) ? reached(claim, worst) : e;
        }
        try {
            journal.spend(worst);
        } catch (IOException e) {
            reservation.settle(BigDecimal.ZERO);
            throw new CallException(
                    CallException.Kind.LIMIT, 503, "store_unavailable", "The journal cannot be written: " + e + ".");
        }
        return cost -> {
            try {
                journal.spend(Objects.requireNonNullElse(cost, worst).subtract(worst));
            } catch (IOException e) {
                LOG.log(System.Logger.Level.WARNING, "a call stays in the journal at its worst case: " + e);
            }
            return reservation.settle(cost);
        };
    }

    private CallException reached(Spending.Claim claim, BigDecimal worst) {
        return new CallException(
                CallException.Kind.LIMIT,
                402,
                Budget.SPENT,
                "The cap of %s is reached: the next call to %s could cost up to %s, which is more than is left. Raise --max-usd."
                        .formatted(Dollars.exact(limit), claim.target().model(), Figures.dollars(worst)));
    }
}
