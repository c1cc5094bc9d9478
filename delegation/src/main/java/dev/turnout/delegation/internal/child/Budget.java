package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Halt;
import dev.turnout.engine.internal.allowance.Dollars;
import dev.turnout.engine.internal.allowance.WorstCase;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.routing.CallException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A tree's {@code max_cost_usd}. Each attempt sets its worst case aside before it is sent, so spent plus reserved
 * never passes the limit. An attempt that fits what is unspent but not what is unreserved waits its turn: worst cases
 * are far above real costs, and refusing it would stop children that the budget can well afford.
 */
public final class Budget {
    /** The code of its refusals. */
    public static final String SPENT = "max_cost_usd";

    private static final int SHORTEST_REPLY = 1024;

    private record Waiter(BigDecimal amount, CompletableFuture<Boolean> granted) {}

    private final BigDecimal limit;
    private final Deque<Waiter> waiting = new ArrayDeque<>();
    private BigDecimal spent = BigDecimal.ZERO;
    private BigDecimal reserved = BigDecimal.ZERO;

    public Budget(BigDecimal limit) {
        this.limit = limit;
    }

    /** Holds a turn to this budget first, and then to its key's allowance. */
    public Spending over(Spending allowance, Halt halt) {
        return new Spending() {
            @Override
            public Reservation reserve(Claim claim) throws CallException {
                BigDecimal amount = worstCase(claim);
                take(amount, claim.target(), halt);
                try {
                    Reservation inner = allowance.reserve(claim);
                    return cost -> {
                        settle(amount, cost == null ? amount : cost);
                        return inner.settle(cost);
                    };
                } catch (CallException | RuntimeException e) {
                    settle(amount, BigDecimal.ZERO);
                    throw e;
                }
            }

            @Override
            public @Nullable Integer outputLimit(PricedTarget target) {
                return WorstCase.free(target) ? null : affordableOutput(target);
            }

            @Override
            public boolean perSession() {
                return allowance.perSession();
            }
        };
    }

    /** A model's longest reply may cost more than a small budget holds, so one reply may take half of what is left. */
    private int affordableOutput(PricedTarget target) {
        int usual = WorstCase.outputLimit(target);
        BigDecimal rate = target.price().map(price -> price.output().base()).orElse(BigDecimal.ZERO);
        if (rate.signum() == 0) {
            return usual;
        }
        BigDecimal tokens = left().movePointRight(6).divide(rate.add(rate), 0, RoundingMode.DOWN);
        return tokens.max(BigDecimal.valueOf(SHORTEST_REPLY))
                .min(BigDecimal.valueOf(usual))
                .intValue();
    }

    private static BigDecimal worstCase(Spending.Claim claim) throws CallException {
        return WorstCase.free(claim.target())
                ? BigDecimal.ZERO
                : WorstCase.of(claim, "a tree with delegation.max_cost_usd");
    }

    private void take(BigDecimal amount, PricedTarget target, Halt halt) throws CallException {
        Waiter waiter = new Waiter(amount, new CompletableFuture<>());
        synchronized (this) {
            waiting.add(waiter);
            grant();
        }
        Halt.Hook hook = halt.onPull(() -> waiter.granted().complete(false));
        try (hook) {
            if (waiter.granted().join()) {
                return;
            }
        }
        if (halt.pulled()) {
            throw new CallException(CallException.Kind.CANCELLED, 499, "cancelled", "the child was stopped");
        }
        throw new CallException(
                CallException.Kind.LIMIT,
                402,
                SPENT,
                "The budget of %s (delegation.max_cost_usd) is reached: the next call to %s could cost up to %s, and %s is left. Raise it to go on."
                        .formatted(Dollars.exact(limit), target.model(), Dollars.exact(amount), Dollars.exact(left())));
    }

    private synchronized void settle(BigDecimal amount, BigDecimal cost) {
        reserved = reserved.subtract(amount);
        spent = spent.add(cost);
        grant();
    }

    /** In order of arrival, so that small calls do not starve a large one. */
    private void grant() {
        for (Waiter next = waiting.peek(); next != null; next = waiting.peek()) {
            if (next.granted().isDone() || next.amount().compareTo(left()) > 0) {
                next.granted().complete(false);
            } else if (reserved.add(next.amount()).compareTo(left()) > 0) {
                return;
            } else if (next.granted().complete(true)) {
                reserved = reserved.add(next.amount());
            }
            waiting.remove();
        }
    }

    private synchronized BigDecimal left() {
        return limit.subtract(spent).max(BigDecimal.ZERO);
    }
}
