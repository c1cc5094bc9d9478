package dev.turnout.routing;

import java.util.Optional;
import java.util.OptionalInt;

/** A model that a router can call. */
public interface Target {
    /** The name that the routes file gives it, and the receipt's {@code label}. */
    String name();

    /** The model's id at its provider. */
    String model();

    /** The name of the client that reaches it. */
    String provider();

    /** Its price now, where one is known. */
    Optional<Price> price();

    /** Whether a subscription pays for it, so that its calls cost nothing and save nothing. */
    default boolean flatRate() {
        return false;
    }

    /** Whether it is known to take images. */
    default boolean seesImages() {
        return false;
    }

    /** How many tokens it can hold, where that is known. */
    default OptionalInt contextWindow() {
        return OptionalInt.empty();
    }
}
