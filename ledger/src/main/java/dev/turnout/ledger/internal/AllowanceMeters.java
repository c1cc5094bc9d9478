package dev.turnout.ledger.internal;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The meters that count one key's calls in one session at one moment: one for each allowance, and its credit's. */
record AllowanceMeters(String account, List<OfAllowance> ofAllowances, Place credit) {
    private static final Duration KEPT_AFTER_RESET = Duration.ofDays(7);
    private static final Duration KEPT_AFTER_A_SESSIONS_LAST_CALL = Duration.ofDays(90);

    /** A meter's row, and when it may be deleted. */
    record Place(String id, long expiresMs) {}

    record OfAllowance(
            Allowance allowance, Place place, @Nullable Instant resetsAt) {}

    /** Without a session, the key's session allowances are left out. */
    static AllowanceMeters of(Key key, @Nullable String session, Instant now, ZoneId zone) {
        List<OfAllowance> meters = key.allowances().stream()
                .filter(allowance -> session != null || allowance.window() != Window.SESSION)
                .map(allowance -> {
                    // The id leaves the amount out, so that changing it keeps the count.
                    String name = key.name() + "/" + allowance.name() + "/";
                    return allowance
                            .window()
                            .at(now, zone)
                            .map(period -> new OfAllowance(
                                    allowance,
                                    place(name + period.firstDay(), period.end().plus(KEPT_AFTER_RESET)),
                                    period.end()))
                            .orElseGet(() -> new OfAllowance(
                                    allowance,
                                    place(
                                            name + Keys.fingerprint(String.valueOf(session)),
                                            now.plus(KEPT_AFTER_A_SESSIONS_LAST_CALL)),
                                    null));
                })
                .toList();
        return new AllowanceMeters(key.name(), meters, new Place(creditOf(key.name()), Long.MAX_VALUE));
    }

    static String creditOf(String account) {
        return account + "/credit";
    }

    private static Place place(String id, Instant expiry) {
        return new Place(id, expiry.toEpochMilli());
    }

    Stream<String> ids() {
        return Stream.concat(ofAllowances.stream().map(OfAllowance::place), Stream.of(credit))
                .map(Place::id);
    }

    /** The meters of the allowances that a call counts against. */
    List<Place> charged(boolean topTier) {
        return ofAllowances.stream()
                .filter(meter -> meter.allowance().covers(topTier))
                .map(OfAllowance::place)
                .toList();
    }
}
