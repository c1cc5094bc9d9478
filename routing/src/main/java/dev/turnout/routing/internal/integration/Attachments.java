package dev.turnout.routing.internal.integration;

import dev.turnout.wire.Part;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** One turn's images and files. They stay in the framework's own form, and routers see a short name for each. */
public final class Attachments<A> {
    private final Map<String, A> byName = new ConcurrentHashMap<>();

    /**
     * The part that stands for an attachment.
     *
     * @param hash of its content, so that the same history gives the same names on the next turn
     */
    public Part part(A attachment, int hash, boolean image) {
        String name = "attachment:" + Integer.toHexString(hash);
        // Two files with one hash must not be taken for each other.
        for (A known = byName.putIfAbsent(name, attachment);
                known != null && !known.equals(attachment);
                known = byName.putIfAbsent(name, attachment)) {
            name += "+";
        }
        return image ? new Part.Image(name, null) : new Part.Document(name, null);
    }

    /** The attachment behind a part that a router passes on. */
    public A behind(Part part) {
        String name = switch (part) {
            case Part.Image image -> image.url();
            case Part.Document document -> document.url();
            default -> "";
        };
        return Objects.requireNonNull(byName.get(name), "a router can add only text and the history's attachments");
    }
}
