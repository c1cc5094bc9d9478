package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.UnsupportedRequestException;
import java.util.Set;

/** The model that one request is being written for, and the record of what had to change for it. */
public record Recipient(Destination destination, Set<Quirk> quirks, Changes changes) {
    public static Recipient of(Destination destination) {
        return new Recipient(destination, destination.traits().quirks(), new Changes());
    }

    public static Recipient any(Format format) {
        return new Recipient(Destination.any(format), Set.of(), new Changes());
    }

    public Format format() {
        return destination.format();
    }

    public boolean has(Quirk quirk) {
        return quirks.contains(quirk);
    }

    /** The refusal of something that this model cannot do and that the answer depends on. */
    public UnsupportedRequestException cannotDo(String what, String remedy) {
        return new UnsupportedRequestException(
                "The request holds " + what + ", which " + destination.model() + " does not take. " + remedy + ".",
                false);
    }

    /** The refusal of something that this format cannot express and that the answer depends on. */
    public UnsupportedRequestException cannotTake(String what, String remedy) {
        return new UnsupportedRequestException(
                "The request holds " + what + ", which cannot be sent to a target of the format " + format() + ". "
                        + remedy + ".",
                false);
    }
}
