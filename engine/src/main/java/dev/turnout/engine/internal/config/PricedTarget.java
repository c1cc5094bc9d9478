package dev.turnout.engine.internal.config;

import dev.turnout.routing.Price;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.price.HighestRates;
import dev.turnout.routing.internal.price.Tariff;
import dev.turnout.routing.internal.price.UnpricedException;
import dev.turnout.wire.internal.billing.BillingOptions;
import java.time.InstantSource;
import java.util.Optional;

/** A target from the routes file, and what its calls cost. */
public abstract sealed class PricedTarget implements Target permits ModelTarget, DecisionTarget {
    private final String name;
    private final String model;
    private final Tariff tariff;
    private final InstantSource clock;

    PricedTarget(String name, String model, Tariff tariff, InstantSource clock) {
        this.name = name;
        this.model = model;
        this.tariff = tariff;
        this.clock = clock;
    }

    /** The host that sees what this target is sent. */
    public abstract String vendor();

    /** Whether calls to this target cost a payer nothing, and so are never blocked. */
    public boolean free() {
        return flatRate() || UsageLevel.FREE.describes(this);
    }

    public Tariff tariff() {
        return tariff;
    }

    /** The highest rates at which a request that is sent now could be billed. */
    public HighestRates highestRates(BillingOptions asked, long promptTokens) throws UnpricedException {
        return tariff.highest(asked, promptTokens, clock.instant());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String model() {
        return model;
    }

    @Override
    public Optional<Price> price() {
        return tariff.at(clock.instant());
    }

    @Override
    public boolean flatRate() {
        return tariff.subscription();
    }

    @Override
    public String toString() {
        return name;
    }
}
