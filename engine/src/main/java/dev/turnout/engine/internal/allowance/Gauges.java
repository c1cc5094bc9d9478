package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.ledger.internal.Allowance;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.ledger.internal.KeyStatus.Balance;
import dev.turnout.ledger.internal.KeyStatus.Reading;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** A key's allowances in the form of a plan's gauges. They show what is spent, not what is reserved. */
public final class Gauges {
    /** Clients discard a list in which no gauge covers all models. */
    private static final Gauge UNLIMITED = new Gauge("all", false, "Other models (no limit)", 0, null);

    private Gauges() {}

    public static UsageWindow window(KeyStatus standing) {
        List<Gauge> gauges = new ArrayList<>();
        standing.readings().forEach(reading -> gauges.add(of(reading, standing)));
        if (gauges.stream().allMatch(Gauge::topTier)) {
            gauges.add(UNLIMITED);
        }
        return new UsageWindow(gauges, standing.keepGoing(), standing.credit().left(), null);
    }

    /** The gauge of one of a standing's readings. */
    public static Gauge of(Reading reading, KeyStatus standing) {
        Allowance allowance = reading.allowance();
        String period = switch (allowance.window()) {
            case DAY -> "Today";
            case WEEK -> "This week";
            case MONTH -> "This month";
            case SESSION -> "This session";
        };
        if (!topTier(reading)) {
            return new Gauge(allowance.window().word(), false, period, used(reading.balance()), reading.resetsAt());
        }
        boolean alone = standing.readings().stream().filter(Gauges::topTier).count() == 1;
        String id = alone ? "top_tier" : "top_tier_" + allowance.window().word();
        return new Gauge(id, true, period + ", top tier", used(reading.balance()), reading.resetsAt());
    }

    private static boolean topTier(Reading reading) {
        return reading.allowance().scope() == Allowance.Scope.TOP_TIER;
    }

    private static int used(Balance balance) {
        return balance.left().signum() == 0
                ? Gauge.FULL
                : balance.spent()
                        .multiply(BigDecimal.valueOf(Gauge.FULL))
                        .divide(balance.limit(), 0, RoundingMode.DOWN)
                        .intValue();
    }
}
