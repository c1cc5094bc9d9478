package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.routing.CallException;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the first time that a limit refused some work or cut it off, and refuses all of its later calls. It is
 * for work that would otherwise carry on, or hide the cause: a router without its judge, or another program.
 */
public final class LatchingLimit {
    private final AtomicReference<@Nullable CallException> first = new AtomicReference<>();

    public Optional<CallException> get() {
        return Optional.ofNullable(first.get());
    }

    public SpendingLimit watch(SpendingLimit spending) {
        return new SpendingLimit() {
            @Override
            public Reservation reserve(Claim claim) throws CallException {
                CallException earlier = first.get();
                if (earlier != null) {
                    throw earlier;
                }
                try {
                    return new Watched(spending.reserve(claim));
                } catch (CallException e) {
                    throw e.kind() == CallException.Kind.LIMIT ? note(e) : e;
                }
            }

            @Override
            public @Nullable String payer() {
                return spending.payer();
            }

            @Override
            public boolean perSession() {
                return spending.perSession();
            }
        };
    }

    private CallException note(CallException refusal) {
        first.compareAndSet(null, refusal);
        return refusal;
    }

    private final class Watched implements SpendingLimit.Reservation {
        private final SpendingLimit.Reservation inner;

        Watched(SpendingLimit.Reservation inner) {
            this.inner = inner;
        }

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
            return note(inner.refusal(problem));
        }
    }
}
