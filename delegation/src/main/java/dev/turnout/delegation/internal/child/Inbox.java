package dev.turnout.delegation.internal.child;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The notes that wait for a child's next tool result: messages from its parent, and a warning that time is short. */
final class Inbox {
    private static final int MOST_STEERS = 32;

    private final List<String> steers = new ArrayList<>();
    private @Nullable String warning;
    private boolean closed;
    private int read;

    synchronized boolean hasRoom() {
        return !closed && steers.size() < MOST_STEERS;
    }

    synchronized boolean steer(String message) {
        return hasRoom() && steers.add(message);
    }

    synchronized int messagesRead() {
        return read;
    }

    synchronized void warn(String text) {
        warning = text;
    }

    synchronized List<String> take() {
        List<String> notes = new ArrayList<>();
        steers.forEach(steer -> notes.add("[A message from the agent that gave you this task]\n" + steer));
        Optional.ofNullable(warning).ifPresent(notes::add);
        read += steers.size();
        steers.clear();
        warning = null;
        return notes;
    }

    /** Takes no more, and returns the messages that were never read. It is empty if it was closed before. */
    synchronized Optional<String> close() {
        boolean first = !closed;
        closed = true;
        return first ? Optional.of(String.join("\n", steers)) : Optional.empty();
    }
}
