package dev.turnout.wire.internal.reply;

import java.util.Arrays;

/** A byte buffer for one thread, which gives a large array up when emptied, so that an idle stream holds little. */
final class ByteSink {
    private static final int KEPT_CAPACITY = 512;
    private static final byte[] EMPTY = {};

    private byte[] bytes = EMPTY;
    private int size;

    void write(byte[] more, int from, int length) {
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * bytes.length));
        }
        System.arraycopy(more, from, bytes, size, length);
        size += length;
    }

    void writeBytes(byte[] more) {
        write(more, 0, more.length);
    }

    int size() {
        return size;
    }

    byte[] since(int start) {
        return start == size ? EMPTY : Arrays.copyOfRange(bytes, start, size);
    }

    byte[] take() {
        byte[] taken = since(0);
        size = 0;
        if (bytes.length > KEPT_CAPACITY) {
            bytes = EMPTY;
        }
        return taken;
    }
}
