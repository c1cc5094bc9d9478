package dev.turnout.delegation.internal.tools;

import dev.turnout.wire.Part;
import java.util.List;

/** Text of any length in bounded memory: its beginning and its end, which is where errors and totals stand. */
final class Clip {
    /** The most characters in a tool's result. */
    static final int LIMIT = 30_000;

    /** What a tool may fill with content, leaving room for its own notes. */
    static final int ROOM = LIMIT - 1_000;

    private static final int HALF = ROOM / 2;

    private final StringBuilder head = new StringBuilder();
    private final StringBuilder tail = new StringBuilder();
    private long length;

    static List<Part> parts(String text) {
        return List.of(new Part.Text(
                text.length() <= LIMIT ? text : new Clip().add(text).toString()));
    }

    /** The start of a line that is too long to show. */
    static String shorten(String line, int limit) {
        if (line.length() <= limit) {
            return line;
        }
        int end = Character.isLowSurrogate(line.charAt(limit)) ? limit - 1 : limit;
        return line.substring(0, end) + " [" + (line.length() - end) + " more characters]";
    }

    Clip add(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            add(text.charAt(i));
        }
        return this;
    }

    void add(char next) {
        length++;
        (head.length() < HALF ? head : tail).append(next);
        if (tail.length() > 2 * HALF) {
            tail.delete(0, HALF);
        }
    }

    @Override
    public String toString() {
        if (length <= ROOM) {
            return head.toString() + tail;
        }
        // Half of a surrogate pair is not text, and providers refuse it.
        String start = head.substring(0, Character.isHighSurrogate(head.charAt(HALF - 1)) ? HALF - 1 : HALF);
        int from = tail.length() - HALF;
        String end = tail.substring(Character.isLowSurrogate(tail.charAt(from)) ? from + 1 : from);
        return start + "\n[" + (length - start.length() - end.length()) + " characters left out]\n" + end;
    }
}
