package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.allowance.Budget;
import dev.turnout.engine.internal.allowance.PatientSpending;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.routing.CallException;
import java.math.BigDecimal;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** {@code --max-usd}: it covers every sitting of an experiment together. */
final class Cap {
    private final Budget budget;

    Cap(BigDecimal limit, Journal journal) {
        this.budget = new Budget(limit, "--max-usd", journal.spent(), journal::spend);
    }

    /**
     * Holds a turn to the cap, and then to its key's allowance.
     *
     * @param refusal takes the run's first refusal, after which all its calls are refused: a router would carry on
     *     without a judge that it cannot pay, and that is not the route under test. A reply that the cap cut off is
     *     a refusal too, so that it is not scored as wrong
     */
    Spending over(Spending allowance, AtomicReference<@Nullable CallException> refusal) {
        Spending held = budget.over(new PatientSpending(allowance));
        return new Spending() {
            @Override
            public Reservation reserve(Claim claim) throws CallException {
                CallException earlier = refusal.get();
                if (earlier != null) {
                    throw earlier;
                }
                try {
                    return new Watched(held.reserve(claim), refusal);
                } catch (CallException e) {
                    if (e.kind() == CallException.Kind.LIMIT) {
                        refusal.compareAndSet(null, e);
                    }
                    throw e;
                }
            }

            @Override
            public @Nullable String payer() {
                return held.payer();
            }

            @Override
            public boolean perSession() {
                return held.perSession();
            }
        };
    }

    private record Watched(Spending.Reservation inner, AtomicReference<@Nullable CallException> first)
            implements Spending.Reservation {
        @Override
        public BigDecimal amount() {
            return inner.amount();
        }

        @Override
        public void shrink(BigDecimal amount) {
            inner.shrink(amount);
        }

        @Override
        public @Nullable String settle(BigDecimal cost, boolean estimate) {
            return inner.settle(cost, estimate);
        }

        @Override
        public CallException refusal(String problem) {
            CallException refusal = inner.refusal(problem);
            first.compareAndSet(null, refusal);
            return refusal;
        }
    }
}
