package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.WireException;
import java.util.Set;

/** Whom one request is being written for, and the record of what that took. */
public record Target(Format format, Set<Quirk> quirks, Changes changes) {
    public boolean has(Quirk quirk) {
        return quirks.contains(quirk);
    }

    /** The refusal of something that this format cannot express and that the answer depends on. */
    public WireException cannotTake(String what, String remedy) {
        return new WireException("The request holds " + what + ", which cannot be sent to an " + format.key()
                + " target. " + remedy + ".");
    }
}
