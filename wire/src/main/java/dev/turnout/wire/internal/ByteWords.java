package dev.turnout.wire.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time. */
public final class ByteWords {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private ByteWords() {}

    /** Eight bytes, the first of them lowest. */
    public static long read(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    public static void write(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }

    /** Marks each byte that is this character. Bytes above a marked one may be marked wrongly. */
    public static long equalTo(long word, char character) {
        return below(word ^ (ONES * character), 1);
    }

    /** The same, where a letter matches in either case, and so do the two opening brackets. */
    public static long equalIgnoringCase(long word, char lowerCase) {
        return equalTo(word | (ONES * ' '), lowerCase);
    }

    /** Marks the ASCII characters below this one. */
    public static long below(long word, int character) {
        return (word - ONES * character) & ~word & HIGH_BITS;
    }

    /** Marks what JSON spells with a backslash: quotes, backslashes and control characters. */
    public static long needingEscape(long word) {
        return equalTo(word, '"') | equalTo(word, '\\') | below(word, ' ');
    }

    public static long outsideAscii(long word) {
        return word & HIGH_BITS;
    }

    /** The place of the first marked byte, or 8 if there is none. */
    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }
}
