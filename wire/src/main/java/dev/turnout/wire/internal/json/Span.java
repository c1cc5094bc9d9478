package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The bytes of one JSON value, and what they tell without looking inside an object or array. */
public abstract sealed class Span permits Node {
    final byte[] bytes;
    final int start;
    final int end;

    Span(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    /** Whether this is anything but missing or null. */
    public boolean present() {
        return bytes[start] != 'n';
    }

    public boolean isObject() {
        return bytes[start] == '{';
    }

    public boolean isArray() {
        return bytes[start] == '[';
    }

    public boolean isString() {
        return bytes[start] == '"';
    }

    public boolean isNumber() {
        return bytes[start] == '-' || (bytes[start] >= '0' && bytes[start] <= '9');
    }

    public boolean isTrue() {
        return bytes[start] == 't';
    }

    public boolean isFalse() {
        return bytes[start] == 'f';
    }

    /** Whether this is a string with something in it. */
    public boolean hasText() {
        return isString() && end - start > 2;
    }

    /** Whether this is a string of white space at most. Decodes it only if it starts that way. */
    public boolean isBlank() {
        return isString()
                && (!hasText() || ((bytes[start + 1] == ' ' || bytes[start + 1] == '\\') && text().isBlank()));
    }

    public String text() {
        return isString() ? JsonStrings.unquote(bytes, start, end) : "";
    }

    /** This number, or NaN. */
    public double number() {
        return isNumber() ? Double.parseDouble(new String(bytes, start, length(), UTF_8)) : Double.NaN;
    }

    /** The length in bytes, as it came. */
    public int length() {
        return end - start;
    }
}
