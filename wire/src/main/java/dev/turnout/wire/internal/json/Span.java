package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** The bytes of one JSON value, and what they tell without looking inside an object or array. */
public abstract sealed class Span permits Node {
    /** Roles, types, names and ids are read again and again. */
    static final int SHORT = 64;

    final byte[] bytes;
    final int start;
    final int end;
    private final byte first;

    @Nullable
    String shortText;

    Span(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        this.first = bytes[start];
    }

    /** Whether this is anything but missing or null. */
    public boolean present() {
        return first != 'n';
    }

    public boolean isObject() {
        return first == '{';
    }

    public boolean isArray() {
        return first == '[';
    }

    public boolean isString() {
        return first == '"';
    }

    public boolean isNumber() {
        return first == '-' || (first >= '0' && first <= '9');
    }

    public boolean isTrue() {
        return first == 't';
    }

    public boolean isFalse() {
        return first == 'f';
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
        if (shortText != null) {
            return shortText;
        }
        String text = isString() ? JsonStrings.unquote(bytes, start, end) : "";
        shortText = length() <= SHORT ? text : null;
        return text;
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
