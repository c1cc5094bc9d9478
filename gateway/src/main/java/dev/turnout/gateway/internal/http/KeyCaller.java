package dev.turnout.gateway.internal.http;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.ledger.internal.Key;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The caller of one request, who showed a key. */
public record KeyCaller(Key key, SpendingLimit spending, UnaryOperator<Map<String, String>> keyRemoval)
        implements Caller {
    @Override
    public String name() {
        return key.name();
    }

    @Override
    public boolean admin() {
        return key.admin();
    }

    @Override
    public boolean seesOwn() {
        return true;
    }

    @Override
    public boolean mayChangeSettings() {
        return key.admin();
    }

    @Override
    public boolean mayUse(String routeId) {
        return key.mayUse(routeId);
    }

    /** The proxy reaches any model of its provider, uncounted, which would undo each of a key's limits. */
    @Override
    public boolean mayProxy() {
        return !key.limited() && !key.rateLimited() && key.routes() == null;
    }

    @Override
    public Map<String, String> withoutOwnKey(Map<String, String> headers) {
        return keyRemoval.apply(headers);
    }

    @Override
    public Map<String, String> responseHeaders() {
        return spending.gaugeHeaders();
    }
}
