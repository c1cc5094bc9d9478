package dev.turnout.gateway.internal.http;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A caller who showed no key: anyone on a gateway without keys, or the holder of the settings token. */
record AnonymousCaller(
        boolean admin, boolean mayChangeSettings, boolean maySpend, UnaryOperator<Map<String, String>> tokenRemoval)
        implements Caller {
    @Override
    public @Nullable String name() {
        return null;
    }

    @Override
    public boolean seesOwn() {
        return admin;
    }

    @Override
    public boolean mayUse(String routeId) {
        return maySpend;
    }

    @Override
    public boolean mayProxy() {
        return maySpend;
    }

    @Override
    public Map<String, String> withoutOwnKey(Map<String, String> headers) {
        return tokenRemoval.apply(headers);
    }
}
