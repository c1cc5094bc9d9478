package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.WireException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.CharTypes;

/** Between Java text and the bytes that spell it in JSON. Every input here has been validated by a scan. */
final class JsonStrings {
    /** Long strings are converted in slices, since each step of a conversion copies all that it is given. */
    private static final int SLICE = 64 * 1024;

    /** For each ASCII character: 0 if it stands for itself, the letter of its escape, or below 0 if it has none. */
    private static final int[] ESCAPES = CharTypes.get7BitOutputEscapes('"', false);

    private JsonStrings() {}

    /** Half a surrogate pair, which providers refuse, becomes {@code ?}. */
    static byte[] quote(String text) {
        if (text.length() <= SLICE) {
            return escape(text.getBytes(UTF_8));
        }
        List<byte[]> slices = new ArrayList<>();
        int length = 2;
        for (int from = 0; from < text.length(); ) {
            int to = Math.min(text.length(), from + SLICE);
            if (to < text.length() && Character.isHighSurrogate(text.charAt(to - 1))) {
                to--;
            }
            slices.add(escape(text.substring(from, to).getBytes(UTF_8)));
            length += slices.getLast().length - 2;
            from = to;
        }
        ByteBuffer quoted = ByteBuffer.allocate(length).put((byte) '"');
        slices.forEach(slice -> quoted.put(slice, 1, slice.length - 2));
        return quoted.put((byte) '"').array();
    }

    /** UTF-8 text as a JSON string. Jackson's encoder works on characters, which takes several times as long. */
    private static byte[] escape(byte[] text) {
        int length = 2;
        for (byte b : text) {
            length += b < 0 || ESCAPES[b] == 0 ? 1 : ESCAPES[b] > 0 ? 2 : 6;
        }
        byte[] quoted = new byte[length];
        int at = 1;
        for (byte b : text) {
            int escape = b < 0 ? 0 : ESCAPES[b];
            if (escape == 0) {
                quoted[at++] = b;
            } else if (escape > 0) {
                quoted[at++] = '\\';
                quoted[at++] = (byte) escape;
            } else {
                System.arraycopy(
                        ("\\u00" + HexFormat.of().withUpperCase().toHexDigits(b)).getBytes(UTF_8), 0, quoted, at, 6);
                at += 6;
            }
        }
        quoted[0] = '"';
        quoted[at] = '"';
        return quoted;
    }

    static String unquote(byte[] bytes, int start, int end) {
        if (end - start <= SLICE) {
            return unquoteSlice(bytes, start, end, start);
        }
        List<String> slices = new ArrayList<>();
        for (int from = start + 1; from < end - 1; ) {
            int to = sliceEnd(bytes, from, end - 1);
            byte[] quoted = Arrays.copyOfRange(bytes, from - 1, to + 1);
            quoted[0] = '"';
            quoted[quoted.length - 1] = '"';
            slices.add(unquoteSlice(quoted, 0, quoted.length, start));
            from = to;
        }
        return String.join("", slices);
    }

    /** A slice ends inside neither an escape nor a character. */
    private static int sliceEnd(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && (at - from < SLICE || (bytes[at] & 0xC0) == 0x80 || isLowSurrogateEscape(bytes, at))) {
            at += bytes[at] != '\\' ? 1 : bytes[at + 1] == 'u' ? 6 : 2;
        }
        return at;
    }

    private static boolean isLowSurrogateEscape(byte[] bytes, int at) {
        return bytes[at] == '\\'
                && bytes[at + 1] == 'u'
                && Character.digit(bytes[at + 2], 16) == 0xD
                && Character.digit(bytes[at + 3], 16) >= 0xC;
    }

    private static String unquoteSlice(byte[] bytes, int start, int end, int place) {
        for (int at = start; at < end; at++) {
            if (bytes[at] == '\\') {
                return unescape(bytes, start, end, place);
            }
        }
        return new String(bytes, start + 1, end - start - 2, UTF_8);
    }

    private static String unescape(byte[] bytes, int start, int end, int place) {
        try (JsonParser parser = JsonIndex.FACTORY.createParser(ObjectReadContext.empty(), bytes, start, end - start)) {
            parser.nextToken();
            return parser.getString();
        } catch (JacksonException e) {
            throw new WireException("The string at byte " + place + " is not valid UTF-8. Send UTF-8 JSON.");
        }
    }

    /** The same JSON without blanks between tokens. Overwrites its argument. */
    static String compact(byte[] json) {
        int length = 0;
        boolean quoted = false;
        boolean escaped = false;
        for (byte b : json) {
            if (quoted || !JsonIndex.isBlank(b)) {
                json[length++] = b;
            }
            quoted ^= b == '"' && !escaped;
            escaped = b == '\\' && !escaped;
        }
        List<String> slices = new ArrayList<>();
        for (int from = 0; from < length; ) {
            int to = Math.min(length, from + SLICE);
            while (to < length && (json[to] & 0xC0) == 0x80) {
                to++;
            }
            slices.add(new String(json, from, to - from, UTF_8));
            from = to;
        }
        return slices.size() == 1 ? slices.getFirst() : String.join("", slices);
    }

    /** How deep objects and arrays nest. */
    static int depth(byte[] json) {
        int deepest = 0;
        try (JsonParser parser = JsonIndex.FACTORY.createParser(ObjectReadContext.empty(), json)) {
            while (parser.nextToken() != null) {
                deepest = Math.max(deepest, parser.streamReadContext().getNestingDepth());
            }
        }
        return deepest;
    }
}
