package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a catalogue says of one model. Of the offers that apply at some time, the last one counts. */
public record Listing(@Nullable Integer contextWindow, List<Offer> offers) {
    /** A price, and when it applies. It is null when the model is not billed by the token alone. */
    record Offer(Predicate<Instant> applies, @Nullable Price price) {}

    Optional<Price> at(Instant time) {
        return offers.reversed().stream()
                .filter(offer -> offer.applies().test(time))
                .findFirst()
                .map(Offer::price);
    }
}
