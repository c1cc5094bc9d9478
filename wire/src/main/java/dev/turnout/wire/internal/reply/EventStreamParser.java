package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.ByteWords;
import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.codec.TooLargeException;
import java.util.Arrays;

/** Splits bytes into server-sent events, as the HTML standard defines them. The time is linear in the bytes, wherever they are cut. */
final class EventStreamParser {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final byte[] DATA = "data".getBytes(UTF_8);
    private static final byte[] EVENT = "event".getBytes(UTF_8);

    private static final byte[] LINE_FEED = {'\n'};

    private final Listener listener;
    private final ByteSink line = new ByteSink();
    private final ByteSink data = new ByteSink();
    private boolean hasData;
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
        int eventStart = 0;
        int start = 0;
        for (int end = lineEnd(bytes, 0); end < bytes.length; start = end + 1, end = lineEnd(bytes, start)) {
            boolean secondHalf = afterCarriageReturn && end == start && bytes[end] == '\n' && line.size() == 0;
            afterCarriageReturn = bytes[end] == '\r';
            if (secondHalf) {
                continue;
            }
            if (end == start && line.size() == 0) {
                eventStart = end + 1;
            }
            if (!endLine(bytes, start, end)) {
                return;
            }
        }
        checkSize(bytes.length - start);
        line.write(bytes, start, bytes.length - start);
        unfinished.add(bytes, eventStart, bytes.length);
    }

    private static int lineEnd(byte[] bytes, int from) {
        int at = from;
        while (at + Long.BYTES <= bytes.length && ByteWords.below(ByteWords.read(bytes, at), '\r' + 1) == 0) {
            at += Long.BYTES;
        }
        while (at < bytes.length && bytes[at] != '\n' && bytes[at] != '\r') {
            at++;
        }
        return at;
    }

    /** Hands over a last event that lacks its blank line, as some servers send it. It may be only part of one. */
    void flush() {
        if (line.size() == 0 || endLine(LINE_FEED, 0, 0)) {
            dispatch();
        }
    }

    /** The heap that the unfinished event needs. */
    long eventHeapBytes() {
        return unfinished.bytes();
    }

    private void checkSize(int more) {
        if ((long) data.size() + line.size() + more > Json.MAX_BYTES) {
            throw new TooLargeException("a stream event", Json.MAX_BYTES);
        }
    }

    /** Most lines arrive whole, and are read where they lie. */
    private boolean endLine(byte[] bytes, int from, int to) {
        checkSize(to - from);
        if (line.size() == 0) {
            return readLine(bytes, from, to);
        }
        line.write(bytes, from, to - from);
        byte[] whole = line.take();
        return readLine(whole, 0, whole.length);
    }

    private boolean readLine(byte[] text, int from, int end) {
        int start = firstLine && startsWith(text, from, end, BYTE_ORDER_MARK) ? from + BYTE_ORDER_MARK.length : from;
        firstLine = false;
        if (start == end) {
            return dispatch();
        }
        int value = valueStart(text, start, end, DATA);
        if (value >= 0) {
            if (hasData) {
                data.writeBytes(LINE_FEED);
            }
            hasData = true;
            data.write(text, value, end - value);
            return true;
        }
        value = valueStart(text, start, end, EVENT);
        if (value >= 0) {
            name = new String(text, value, end - value, UTF_8);
        }
        return true;
    }

    private boolean dispatch() {
        String event = name;
        boolean empty = !hasData;
        name = "";
        hasData = false;
        unfinished = new HeapEstimate();
        return empty || listener.event(event, data.take());
    }

    /** Where the value begins if the line is of that field, or else -1. */
    private static int valueStart(byte[] text, int start, int end, byte[] field) {
        int colon = start + field.length;
        if (!startsWith(text, start, end, field) || (colon < end && text[colon] != ':')) {
            return -1;
        }
        return Math.min(end, colon + 1 < end && text[colon + 1] == ' ' ? colon + 2 : colon + 1);
    }

    private static boolean startsWith(byte[] text, int start, int end, byte[] prefix) {
        return start + prefix.length <= end
                && Arrays.equals(text, start, start + prefix.length, prefix, 0, prefix.length);
    }
}
