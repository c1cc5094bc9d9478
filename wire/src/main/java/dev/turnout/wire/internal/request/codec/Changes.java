package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a provider was not sent as the client wrote it. Holds no conversation text, each line once, and few lines. */
public final class Changes {
    private static final int MOST = 24;

    private final Set<String> lines = new LinkedHashSet<>();

    public void add(String line) {
        lines.add(lines.size() < MOST || lines.contains(line) ? line : "and further changes");
    }

    /** Notes a field, block or tool that the provider's format has no place for. */
    public void notInFormat(String what) {
        add("dropped " + what + ": not in this format");
    }

    /** Removes a field if it is there, and notes why. */
    public void drop(Node object, String field, String reason) {
        if (object.remove(field)) {
            add("dropped " + SafeNames.shown(field) + ": " + reason);
        }
    }

    public List<String> list() {
        return List.copyOf(lines);
    }
}
