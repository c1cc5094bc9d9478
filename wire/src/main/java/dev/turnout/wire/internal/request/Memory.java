package dev.turnout.wire.internal.request;

import java.util.Collection;
import java.util.Map;

/** What {@link Handover} and {@link PromptSize} left after earlier replies to the same caller. */
@FunctionalInterface
public interface Memory {
    /** The entries that are still held, by key. */
    Map<String, String> recall(Collection<String> keys);

    /** Keeps entries for later turns, if this memory keeps anything. */
    default void remember(Map<String, String> entries) {}
}
