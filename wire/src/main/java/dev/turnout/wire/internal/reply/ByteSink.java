package dev.turnout.wire.internal.reply;

import java.io.ByteArrayOutputStream;

/** A byte buffer that gives a large array up when emptied, so that an idle stream holds little. */
final class ByteSink extends ByteArrayOutputStream {
    private static final int KEPT_CAPACITY = 2048;
    private static final byte[] EMPTY = {};

    byte[] take() {
        byte[] taken = count == 0 ? EMPTY : toByteArray();
        reset();
        if (buf.length > KEPT_CAPACITY) {
            buf = EMPTY;
        }
        return taken;
    }
}
