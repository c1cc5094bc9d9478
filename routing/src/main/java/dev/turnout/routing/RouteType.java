package dev.turnout.routing;

/** A value of {@code type} in a routes file. Implementations are found through {@link java.util.ServiceLoader}. */
public interface RouteType {
    /** The value of {@code type} that selects this. */
    String name();

    /** Builds a route's router. A key of the table that this does not read is reported as unknown. */
    Router create(Settings settings);

    /** What receipts call the strategy. A type with several modes names the one that these settings choose. */
    default String backend(Settings settings) {
        return name();
    }
}
