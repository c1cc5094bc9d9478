package dev.turnout.routing;

/**
 * Chooses the model for a turn. One instance serves all of a route's turns at once, so what it remembers belongs in
 * {@link Turn#state}.
 */
@FunctionalInterface
public interface Router {
    /**
     * Decides, in plain blocking code.
     *
     * @throws CallException to fail the turn with the error of a call that the decision needed
     */
    Outcome route(Turn turn) throws CallException;
}
