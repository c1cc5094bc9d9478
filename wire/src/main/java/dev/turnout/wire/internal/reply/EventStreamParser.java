package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.codec.TooLargeException;
import java.util.Arrays;

/** Splits bytes into server-sent events, as the HTML standard defines them. Each byte is looked at once. */
final class EventStreamParser {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final byte[] DATA = "data".getBytes(UTF_8);
    private static final byte[] EVENT = "event".getBytes(UTF_8);

    private static final byte[] LINE_FEED = {'\n'};

    private final Listener listener;
    private final ByteSink line = new ByteSink();
    private final ByteSink data = new ByteSink();
    private String name = "";
    private HeapEstimate unfinished = new HeapEstimate();
    private boolean firstLine = true;
    private boolean afterCarriageReturn;

    interface Listener {
        /** Takes an event, and returns whether to read on. */
        boolean event(String name, byte[] data);
    }

    EventStreamParser(Listener listener) {
        this.listener = listener;
    }

    void feed(byte[] bytes) {
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            byte b = bytes[i];
            if (b > '\r' && !afterCarriageReturn) {
                continue;
            }
            if (b == '\n' && afterCarriageReturn) {
                start = i + 1;
            } else if (b == '\n' || b == '\r') {
                extend(bytes, start, i);
                start = i + 1;
                if (!endLine()) {
                    return;
                }
            }
            afterCarriageReturn = b == '\r';
        }
        extend(bytes, start, bytes.length);
    }

    /** Hands over a last event that lacks its blank line, as some servers send it. It may be only part of one. */
    void flush() {
        if (line.size() == 0 || endLine()) {
            endLine();
        }
    }

    /** The heap that the event now being read needs. While the listener runs, that is the listener's event. */
    long eventHeapBytes() {
        return unfinished.bytes();
    }

    private void extend(byte[] bytes, int from, int to) {
        if ((long) data.size() + line.size() + to - from > Json.MAX_BYTES) {
            throw new TooLargeException("a stream event", Json.MAX_BYTES);
        }
        line.write(bytes, from, to - from);
        unfinished.add(bytes, from, to);
    }

    private boolean endLine() {
        byte[] text = line.take();
        int start = firstLine && startsWith(text, 0, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
        firstLine = false;
        if (start == text.length) {
            return dispatch();
        }
        int value = valueStart(text, start, DATA);
        if (value >= 0) {
            data.write(text, value, text.length - value);
            data.writeBytes(LINE_FEED);
            return true;
        }
        value = valueStart(text, start, EVENT);
        if (value >= 0) {
            name = new String(text, value, text.length - value, UTF_8);
        }
        return true;
    }

    private boolean dispatch() {
        String event = name;
        name = "";
        byte[] lines = data.take();
        boolean readOn = lines.length == 0 || listener.event(event, Arrays.copyOf(lines, lines.length - 1));
        unfinished = new HeapEstimate();
        return readOn;
    }

    /** Where the value begins if the line is of that field, or else -1. */
    private static int valueStart(byte[] text, int start, byte[] field) {
        int end = start + field.length;
        if (!startsWith(text, start, field) || (end < text.length && text[end] != ':')) {
            return -1;
        }
        return Math.min(text.length, end + 1 < text.length && text[end + 1] == ' ' ? end + 2 : end + 1);
    }

    private static boolean startsWith(byte[] text, int start, byte[] prefix) {
        int end = start + prefix.length;
        return end <= text.length && Arrays.equals(text, start, end, prefix, 0, prefix.length);
    }
}
