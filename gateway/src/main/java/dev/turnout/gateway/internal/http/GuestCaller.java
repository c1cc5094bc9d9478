package dev.turnout.gateway.internal.http;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.ledger.internal.Keys;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one caller of a gateway that was started for one run of another program. */
record GuestCaller(
        String secret,
        @Nullable String name,
        Supplier<SpendingLimit> spendings,
        UnaryOperator<Map<String, String>> secretRemoval)
        implements Caller {
    Caller admit(List<String> offered) throws ApiException {
        if (offered.stream().map(Keys::fingerprint).noneMatch(Keys.fingerprint(secret)::equals)) {
            throw new ApiException(
                    401,
                    "authentication_error",
                    "invalid_api_key",
                    "this gateway serves one run of `turnout launch`, `eval` or `run`: send the key in that run's TURNOUT_KEY");
        }
        return this;
    }

    @Override
    public boolean admin() {
        return false;
    }

    @Override
    public boolean seesOwn() {
        return false;
    }

    @Override
    public boolean mayChangeSettings() {
        return false;
    }

    @Override
    public boolean mayProxy() {
        return false;
    }

    @Override
    public SpendingLimit spending() {
        return spendings.get();
    }

    @Override
    public Map<String, String> withoutOwnKey(Map<String, String> headers) {
        return secretRemoval.apply(headers);
    }

    @Override
    public String toString() {
        return "a guest";
    }
}
