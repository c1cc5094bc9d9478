package dev.turnout.routing;

import java.util.function.UnaryOperator;

/** A router's memory of one session, stored as JSON so that replicas share it. It expires after an idle hour. */
public interface State<T> {
    /** The value now, even if an earlier turn's {@link Turn#later} work may yet change it. */
    T peek();

    /** The value once the later work of earlier turns has finished, or has been waited for long enough. */
    T get();

    /** Changes the value atomically and returns the new one. The function may run more than once. */
    T update(UnaryOperator<T> change);

    /**
     * Names a piece of state, usually a record.
     *
     * @param version raise it when the type changes shape: a value stored under another version reads as the initial one
     */
    record Key<T>(String name, int version, Class<T> type, T initial) {}
}
