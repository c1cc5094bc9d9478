package dev.turnout.testkit;

import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** A step of a stream. Its data is made when it is sent, so that a long stream takes no memory ahead of time. */
record Event(Kind kind, int times, Supplier<ObjectNode> data) {
    enum Kind {
        OPENING,
        STRUCTURE,
        DELTA,
        CLOSING
    }

    static Event opening(ObjectNode data) {
        return new Event(Kind.OPENING, 1, () -> data);
    }

    static Event structure(Supplier<ObjectNode> data) {
        return new Event(Kind.STRUCTURE, 1, data);
    }

    static Event delta(int times, ObjectNode data) {
        return new Event(Kind.DELTA, times, () -> data);
    }

    static Event closing(Supplier<ObjectNode> data) {
        return new Event(Kind.CLOSING, 1, data);
    }
}
