package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.routing.CallException;
import org.jspecify.annotations.Nullable;

/** Where a client would be told to try again because others have reserved the allowance, an agent goes on waiting. */
public record WaitingLimit(SpendingLimit allowance) implements SpendingLimit {
    @Override
    public Reservation reserve(Claim claim) throws CallException {
        while (true) {
            try {
                return allowance.reserve(claim);
            } catch (CallException e) {
                // The refusal comes only after a wait, so this loop does not spin.
                if (!e.code().equals(AllowanceLimit.RESERVED)) {
                    throw e;
                }
            }
        }
    }

    @Override
    public @Nullable String payer() {
        return allowance.payer();
    }

    @Override
    public boolean perSession() {
        return allowance.perSession();
    }
}
