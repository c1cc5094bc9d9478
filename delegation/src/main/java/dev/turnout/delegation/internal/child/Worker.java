package dev.turnout.delegation.internal.child;

import dev.turnout.wire.Message;
import java.io.IOException;

/** Whoever works on a child's task, in one conversation. Closing it ends its processes. */
interface Worker extends AutoCloseable {
    /** Works on a message: first the assignment, and later what went wrong. None of its processes is left running. */
    ChildOutcome work(Message message) throws IOException;

    /** Whether its last answer missed the task's {@code output_schema}. */
    default boolean missedSchema() {
        return false;
    }

    @Override
    void close();
}
