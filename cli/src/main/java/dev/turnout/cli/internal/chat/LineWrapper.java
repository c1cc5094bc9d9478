package dev.turnout.cli.internal.chat;

import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;

/** Cuts a streamed answer into rows, as only whole rows can be printed above the line that the user is typing. */
final class LineWrapper {
    /** Joiners stay, as emoji and several scripts need them; the marks that reorder text go. */
    private static final Pattern STEERING = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

    private final IntSupplier width;
    private final Consumer<String> rows;
    private final StringBuilder row = new StringBuilder();

    LineWrapper(IntSupplier width, Consumer<String> rows) {
        this.width = width;
        this.rows = rows;
    }

    /** The text with its lines and tabs, and unable to steer a terminal. */
    static String inert(String text) {
        return STEERING.matcher(text).replaceAll("");
    }

    /** A word longer than a row, such as an address, stays whole. */
    synchronized void add(String piece) {
        int most = width.getAsInt();
        for (char next : inert(piece).toCharArray()) {
            if (next == '\n') {
                emit(row.length(), row.length());
                continue;
            }
            row.append(next);
            if (row.length() == most || (row.length() > most && next == ' ')) {
                int space = row.lastIndexOf(" ");
                if (space > 0) {
                    emit(space, space + 1);
                }
            }
        }
    }

    synchronized void end() {
        if (!row.isEmpty()) {
            emit(row.length(), row.length());
        }
    }

    private void emit(int end, int resume) {
        rows.accept(row.substring(0, end));
        row.delete(0, resume);
    }
}
