package dev.turnout.engine.internal.http;

import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;

/** Hands bytes to Vert.x without the copy that {@link Buffer#buffer(byte[])} makes. */
public final class Buffers {
    private Buffers() {}

    /** The caller must not change the bytes afterwards. */
    public static Buffer wrap(byte[] bytes) {
        return BufferInternal.buffer(Unpooled.wrappedBuffer(bytes));
    }
}
