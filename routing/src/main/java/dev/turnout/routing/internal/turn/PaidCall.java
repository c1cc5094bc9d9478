package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Receipt;
import java.util.List;

/** Something that a host is doing for a turn, and that may cost money. */
public interface PaidCall {
    /** Stops it, without waiting. Harmless once it has ended. */
    void cancel();

    boolean ended();

    /** Waits for the end and lists each attempt: as failed if it failed, else as an answer. */
    List<Receipt.Attempt> attempts();

    /** When each attempt was sent, in {@link System#nanoTime}, if the host keeps that. */
    default List<Long> starts() {
        return List.of();
    }
}
