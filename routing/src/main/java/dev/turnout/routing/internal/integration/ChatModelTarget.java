package dev.turnout.routing.internal.integration;

import dev.turnout.routing.Price;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.price.Listing;
import dev.turnout.routing.internal.price.Tariff;
import dev.turnout.wire.internal.request.codec.ModelTraits;
import dev.turnout.wire.internal.request.codec.Quirk;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** One of the user's chat models, as a router sees it. */
record ChatModelTarget(
        String name, String model, String provider, Tariff tariff, InstantSource clock, boolean seesImages)
        implements Target {
    ChatModelTarget(String name, String model, String provider, Tariff tariff, InstantSource clock) {
        this(
                name,
                model,
                provider,
                tariff,
                clock,
                ModelTraits.of(
                                "",
                                model,
                                tariff.listing().map(Listing::settings).orElse(Map.of()),
                                null)
                        .quirks()
                        .contains(Quirk.IMAGES));
    }

    @Override
    public Optional<Price> price() {
        return tariff.at(clock.instant());
    }

    @Override
    public OptionalInt contextWindow() {
        return tariff.contextWindow().map(OptionalInt::of).orElseGet(OptionalInt::empty);
    }

    @Override
    public String toString() {
        return name;
    }
}
