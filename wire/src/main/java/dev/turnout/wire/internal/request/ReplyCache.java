package dev.turnout.wire.internal.request;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What {@link ReasoningCache} and {@link PromptSize} left after earlier replies to the same caller. */
@FunctionalInterface
public interface ReplyCache {
    /** The entries that are still held, by key. */
    Map<String, String> recall(Collection<String> keys);

    /** False only if no key that is held starts with one of these, so that such keys need not be worked out. */
    default boolean mayHold(List<String> prefixes) {
        return true;
    }

    /** Keeps entries for later turns, if this memory keeps anything. */
    default void remember(Map<String, String> entries) {}
}
