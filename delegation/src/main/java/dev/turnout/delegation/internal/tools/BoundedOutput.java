package dev.turnout.delegation.internal.tools;

import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.wire.internal.Texts;

/** Text of any length in bounded memory: its beginning and its end, which is where errors and totals stand. */
final class BoundedOutput {
    /** The most characters in a tool's result. */
    static final int LIMIT = 30_000;

    /** What a tool may fill with content, leaving room for its own notes. */
    static final int ROOM = LIMIT - 1_000;

    private static final int HALF = ROOM / 2;

    /** Held beyond each half, so that a secret is struck out whole before the cut, and no piece of it is left. */
    private static final int MARGIN = 4_000;

    private static final int HELD = HALF + MARGIN;

    private final StringBuilder head = new StringBuilder();
    private final StringBuilder tail = new StringBuilder();
    private long length;

    /** A tool's result as the model may see it. */
    static String of(String text, Secrets secrets) {
        String redacted = secrets.redact(text);
        return redacted.length() <= LIMIT
                ? redacted
                : new BoundedOutput().add(redacted).text(Secrets.NONE);
    }

    /** The start of a line that is too long to show. */
    static String shorten(String line, int limit) {
        if (line.length() <= limit) {
            return line;
        }
        String start = Texts.start(line, limit);
        return start + " [" + (line.length() - start.length()) + " more characters]";
    }

    BoundedOutput add(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            add(text.charAt(i));
        }
        return this;
    }

    void add(char next) {
        length++;
        (head.length() < HELD ? head : tail).append(next);
        if (tail.length() > 2 * HELD) {
            tail.delete(0, HELD);
        }
    }

    String text(Secrets secrets) {
        if (length == head.length() + tail.length()) {
            String all = secrets.redact(head.toString() + tail);
            return all.length() <= ROOM ? all : ends(all, all, all.length());
        }
        String start = secrets.redact(head.toString());
        String end = secrets.redact(tail.toString());
        return ends(start, end, length - head.length() - tail.length() + start.length() + end.length());
    }

    private static String ends(String start, String end, long length) {
        String first = Texts.start(start, Math.clamp(start.length() - MARGIN, 1, HALF));
        String last = Texts.end(end, Math.clamp(end.length() - MARGIN, 1, HALF));
        return first + "\n[" + (length - first.length() - last.length()) + " characters left out]\n" + last;
    }
}
