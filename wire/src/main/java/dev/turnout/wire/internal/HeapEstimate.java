package dev.turnout.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Estimates the most heap that some JSON needs while it is parsed, translated and written again. It reads the bytes
 * piece by piece and keeps none, so that the memory can be reserved before anything is parsed.
 */
public final class HeapEstimate {
    /** The bytes themselves, their text at two bytes a character, and the copies made to write them again. */
    public static final int PER_BYTE = 6;

    /** A value of two or three bytes becomes several objects, in each of the trees that hold it. */
    private static final int PER_VALUE = 256;

    /** The one field whose string holds JSON that is parsed too. */
    private static final byte[] ARGUMENTS = "arguments".getBytes(UTF_8);

    private static final int NO_MATCH = -1;

    private long total;
    private boolean inString;
    private boolean escaped;
    private boolean inArguments;

    /** How much of {@link #ARGUMENTS} the latest string has matched. */
    private int matched = NO_MATCH;

    /** At least the estimate, and found several times sooner, since it counts the commas and brackets within text too. */
    public static long upperBound(byte[] json) {
        long values = json.length % Long.BYTES;
        for (int at = 0; at + Long.BYTES <= json.length; at += Long.BYTES) {
            long word = ByteWords.read(json, at);
            values += Long.bitCount(ByteWords.equalTo(word, ',') | ByteWords.equalIgnoringCase(word, '{'));
        }
        return (long) PER_BYTE * json.length + PER_VALUE * values;
    }

    /** The estimate for everything that was added. */
    public long bytes() {
        return total;
    }

    /** Reads the next piece, which may end anywhere. */
    public HeapEstimate add(byte[] json, int from, int to) {
        total += (long) PER_BYTE * (to - from);
        int at = from;
        while (at < to) {
            if (inString && !escaped && !inArguments && matched == NO_MATCH) {
                at = afterText(json, at, to);
            }
            if (at < to) {
                read(json[at++]);
            }
        }
        return this;
    }

    /** Passes over ordinary text, which is nearly all bytes. It stops before the backslashes that precede its end. */
    private static int afterText(byte[] json, int from, int to) {
        int at = from;
        while (at + Long.BYTES <= to && !mayEndText(ByteWords.read(json, at))) {
            at += Long.BYTES;
        }
        while (at < to && json[at] != '"' && json[at] != '\n') {
            at++;
        }
        while (at > from && json[at - 1] == '\\') {
            at--;
        }
        return at;
    }

    /** Whether one of eight bytes is a quote or a line feed. */
    private static boolean mayEndText(long word) {
        return (ByteWords.equalTo(word, '"') | ByteWords.equalTo(word, '\n')) != 0;
    }

    private void read(byte b) {
        if ((!inString || inArguments) && (b == ',' || b == '{' || b == '[')) {
            total += PER_VALUE;
        }
        if (b == '\n') {
            // No string spans a line, so a stray quote in an event stream's comment hides nothing after it.
            inString = false;
            escaped = false;
        } else if (b == '"' && !escaped) {
            inString = !inString;
            if (inString) {
                inArguments = matched == ARGUMENTS.length;
                matched = 0;
            }
        } else if (inString) {
            escaped = b == '\\' && !escaped;
            boolean matches = matched != NO_MATCH && matched < ARGUMENTS.length && ARGUMENTS[matched] == b;
            matched = matches ? matched + 1 : NO_MATCH;
        }
    }
}
