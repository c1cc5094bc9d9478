package dev.turnout.wire.internal.json;

import java.util.IdentityHashMap;

/** Remembers the bytes from which long texts were read, so that writing them into another body need not escape them again. */
public final class Spellings {
    private static final int LONG = 256;

    private final IdentityHashMap<String, Node> known = new IdentityHashMap<>();

    public String read(Node string) {
        String text = string.text();
        // Bytes that are no character are read as U+FFFD.
        if (string.length() >= LONG && string.hasOnlyCommonEscapes() && text.indexOf('\uFFFD') < 0) {
            known.put(text, string.bare());
        }
        return text;
    }

    /** The same bytes as {@link Node#string} gives. Any thread may call this once the reading is over. */
    public Node write(String text) {
        Node spelled = known.isEmpty() ? null : known.get(text);
        return spelled == null ? Node.string(text) : spelled.bare();
    }
}
