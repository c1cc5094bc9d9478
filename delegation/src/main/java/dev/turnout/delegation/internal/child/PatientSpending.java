package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Halt;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.routing.CallException;
import org.jspecify.annotations.Nullable;

/** Where a client would be told to try again because siblings have reserved the allowance, a child waits for them. */
public record PatientSpending(Spending allowance, Halt halt) implements Spending {
    @Override
    public Reservation reserve(Claim claim) throws CallException {
        while (true) {
            try {
                return allowance.reserve(claim);
            } catch (CallException e) {
                // The refusal comes only after a wait, so this loop does not spin.
                if (!e.code().equals("allowance_reserved") || halt.pulled()) {
                    throw e;
                }
            }
        }
    }

    @Override
    public @Nullable Integer outputLimit(PricedTarget target) {
        return allowance.outputLimit(target);
    }

    @Override
    public boolean perSession() {
        return allowance.perSession();
    }
}
