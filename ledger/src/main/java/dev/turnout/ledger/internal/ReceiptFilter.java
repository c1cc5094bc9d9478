package dev.turnout.ledger.internal;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which receipts to read. Null matches everything, and an empty key matches traffic without one. The period includes its start but not its end. */
public record ReceiptFilter(
        @Nullable Instant from,
        @Nullable Instant until,
        @Nullable String key,
        @Nullable String route,
        @Nullable String session,
        @Nullable String parent) {
    public static final ReceiptFilter ALL = new ReceiptFilter(null, null, null, null, null, null);

    public ReceiptFilter between(@Nullable Instant from, @Nullable Instant until) {
        return new ReceiptFilter(from, until, key, route, session, parent);
    }

    public ReceiptFilter withKey(@Nullable String key) {
        return new ReceiptFilter(from, until, key, route, session, parent);
    }

    public ReceiptFilter withRoute(@Nullable String route) {
        return new ReceiptFilter(from, until, key, route, session, parent);
    }

    public ReceiptFilter withSession(@Nullable String session) {
        return new ReceiptFilter(from, until, key, route, session, parent);
    }

    public ReceiptFilter withParent(@Nullable String parent) {
        return new ReceiptFilter(from, until, key, route, session, parent);
    }
}
