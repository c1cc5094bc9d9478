package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.ledger.internal.Demand;
import dev.turnout.routing.CallException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A spending limit within one process: a tree's {@code max_cost_usd}, or the cap of an experiment. It grants by the
 * same rule as a key's allowance. Nobody is there to try again, so a call waits for as long as others are in flight.
 */
public final class Budget {
    /** The code of its refusals. */
    public static final String SPENT = "max_cost_usd";

    /** Hears of every change in what a crash would count: a reservation before its call is sent, then the difference. */
    public interface Journal {
        void add(BigDecimal usd) throws IOException;
    }

    private static final System.Logger LOG = System.getLogger(Budget.class.getName());

    /** The grant is empty for a refusal. */
    private record Waiter(Demand demand, CompletableFuture<Optional<BigDecimal>> grant) {}

    private final BigDecimal limit;
    private final String setting;
    private final Journal journal;
    private final Deque<Waiter> waiting = new ArrayDeque<>();
    private BigDecimal spent;
    private BigDecimal reserved = BigDecimal.ZERO;

    /** {@code setting} is the name under which the user set the limit: a flag for a cap, or a key for a budget. */
    public Budget(BigDecimal limit, String setting, BigDecimal spent, Journal journal) {
        this.limit = limit;
        this.setting = setting;
        this.spent = spent;
        this.journal = journal;
    }

    /** Holds a turn to this budget first, and then to its key's allowance. */
    public SpendingLimit over(SpendingLimit allowance) {
        return new SpendingLimit() {
            @Override
            public Reservation reserve(Claim claim) throws CallException {
                return claim.target().free() ? allowance.reserve(claim) : reserveBoth(allowance, claim);
            }

            @Override
            public String payer() {
                return "work under " + setting;
            }

            @Override
            public boolean perSession() {
                return allowance.perSession();
            }
        };
    }

    private SpendingLimit.Reservation reserveBoth(SpendingLimit allowance, SpendingLimit.Claim claim)
            throws CallException {
        Held held = new Held(take(claim));
        try {
            held.join(allowance.reserve(claim.with(claim.demand().within(held.amount))), allowance.payer() != null);
            journal.add(held.amount);
            held.journaled = held.amount;
            return held;
        } catch (IOException e) {
            held.settle(BigDecimal.ZERO, false);
            throw new CallException(
                    CallException.Kind.LIMIT, 503, "store_unavailable", "The journal cannot be written: " + e + ".");
        } catch (CallException | RuntimeException e) {
            held.settle(BigDecimal.ZERO, false);
            throw e;
        }
    }

    private BigDecimal take(SpendingLimit.Claim claim) throws CallException {
        Waiter waiter = new Waiter(claim.demand(), new CompletableFuture<>());
        synchronized (this) {
            waiting.add(waiter);
            grant();
        }
        CompletableFuture.anyOf(waiter.grant(), claim.cancelled()).join();
        if (waiter.grant().complete(Optional.empty())) {
            grant();
            throw SpendingLimit.cancellation(claim);
        }
        return waiter.grant().join().orElseThrow(() -> refusal(claim.exceeds(left())));
    }

    /** In order of arrival, so that small calls do not starve a large one. */
    private synchronized void grant() {
        for (Waiter next = waiting.peek(); next != null; next = waiting.peek()) {
            Optional<BigDecimal> amount = next.demand().grant(left(), left().subtract(reserved));
            if (amount.isEmpty() && next.demand().fits(left()) && !next.grant().isDone()) {
                return;
            }
            if (next.grant().complete(amount)) {
                reserved = reserved.add(amount.orElse(BigDecimal.ZERO));
            }
            waiting.remove();
        }
    }

    private synchronized BigDecimal left() {
        return limit.subtract(spent).max(BigDecimal.ZERO);
    }

    private CallException refusal(String problem) {
        return new CallException(
                CallException.Kind.LIMIT,
                402,
                SPENT,
                "The %s of %s is reached: %s Raise %s to go on."
                        .formatted(
                                setting.startsWith("--") ? "cap" : "budget", Dollars.exact(limit), problem, setting));
    }

    private final class Held implements SpendingLimit.Reservation {
        private SpendingLimit.Reservation inner = NONE;
        private boolean innerIsTighter;
        private BigDecimal amount;
        private BigDecimal holding;
        private BigDecimal journaled = BigDecimal.ZERO;

        Held(BigDecimal amount) {
            this.amount = amount;
            this.holding = amount;
        }

        /** Takes on the allowance's reservation, and keeps no more than that has granted. */
        void join(SpendingLimit.Reservation allowance, boolean limited) {
            innerIsTighter = limited && allowance.amount().compareTo(amount) < 0;
            if (innerIsTighter) {
                amount = allowance.amount();
                shrink(amount);
            }
            inner = allowance;
        }

        @Override
        public BigDecimal amount() {
            return amount;
        }

        @Override
        public void shrink(BigDecimal smaller) {
            keep(smaller, BigDecimal.ZERO);
            inner.shrink(smaller);
        }

        @Override
        public @Nullable String settle(BigDecimal cost, boolean estimate) {
            try {
                if (cost.compareTo(journaled) != 0) {
                    journal.add(cost.subtract(journaled));
                }
            } catch (IOException e) {
                LOG.log(System.Logger.Level.WARNING, "a call stays in the journal at its reserved amount: " + e);
            }
            keep(BigDecimal.ZERO, cost);
            return inner.settle(cost, estimate);
        }

        @Override
        public CallException refusal(String problem) {
            return innerIsTighter ? inner.refusal(problem) : Budget.this.refusal("it " + problem);
        }

        private void keep(BigDecimal most, BigDecimal cost) {
            synchronized (Budget.this) {
                reserved = reserved.subtract(holding).add(holding.min(most));
                holding = holding.min(most);
                spent = spent.add(cost);
                grant();
            }
        }
    }
}
