package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.WireException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.JsonStringEncoder;

/** Between Java text and the bytes that spell it in JSON. Every input here has been validated by a scan. */
final class JsonStrings {
    /** Long strings are converted in slices, since each step of a conversion copies all that it is given. */
    private static final int SLICE = 64 * 1024;

    private JsonStrings() {}

    /** Half a surrogate pair, which providers refuse, becomes {@code ?}. */
    static byte[] quote(String text) {
        List<byte[]> slices = new ArrayList<>();
        int length = 2;
        for (int from = 0; from < text.length(); ) {
            int to = Math.min(text.length(), from + SLICE);
            if (to < text.length() && Character.isHighSurrogate(text.charAt(to - 1))) {
                to--;
            }
            StringBuilder escaped = new StringBuilder(to - from + 16);
            JsonStringEncoder.getInstance().quoteAsString(text.substring(from, to), escaped);
            slices.add(escaped.toString().getBytes(UTF_8));
            length += slices.getLast().length;
            from = to;
        }
        ByteBuffer quoted = ByteBuffer.allocate(length).put((byte) '"');
        slices.forEach(quoted::put);
        return quoted.put((byte) '"').array();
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
