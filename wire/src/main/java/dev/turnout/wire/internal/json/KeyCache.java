package dev.turnout.wire.internal.json;

import dev.turnout.wire.internal.ByteWords;
import org.jspecify.annotations.Nullable;

/** The short keys seen lately. A conversation repeats a few keys thousands of times, and each would be a new string. */
final class KeyCache {
    private static final int LONGEST = 2 * Long.BYTES;
    private static final int SLOT_BITS = 9;

    /** No key holds a zero byte, so two words tell every short key from every other. */
    private record Entry(long head, long tail, String key) {}

    /** Threads share this without a lock: entries are immutable, and a lost one is made again. */
    private static final @Nullable Entry[] SLOTS = new @Nullable Entry[1 << SLOT_BITS];

    private KeyCache() {}

    /** The text of the string that is spelled here, with its quotes. */
    static String key(byte[] bytes, int start, int end) {
        int length = end - start - 2;
        if (length > LONGEST || start + 1 + LONGEST > bytes.length) {
            return JsonStrings.unquote(bytes, start, end);
        }
        long head = lowest(ByteWords.read(bytes, start + 1), length);
        long tail = lowest(ByteWords.read(bytes, start + 1 + Long.BYTES), length - Long.BYTES);
        int slot = (int) (((head + 31 * tail) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
        Entry entry = SLOTS[slot];
        if (entry == null || entry.head != head || entry.tail != tail) {
            entry = new Entry(head, tail, JsonStrings.unquote(bytes, start, end));
            SLOTS[slot] = entry;
        }
        return entry.key;
    }

    private static long lowest(long word, int bytes) {
        return bytes >= Long.BYTES ? word : word & ((1L << (Byte.SIZE * Math.max(0, bytes))) - 1);
    }
}
