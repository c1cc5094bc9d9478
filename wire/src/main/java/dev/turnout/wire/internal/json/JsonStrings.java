package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.ByteWords;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.core.io.CharTypes;

/** Between Java text and the bytes that spell it in JSON. Every input here has been validated by a scan. */
final class JsonStrings {
    /** Long strings are converted in slices, since each step of a conversion copies all that it is given. */
    private static final int SLICE = 64 * 1024;

    /** For each ASCII character: 0 if it stands for itself, the letter of its escape, or below 0 if it has none. */
    private static final int[] ESCAPES = CharTypes.get7BitOutputEscapes('"', false);

    /** What the letter after a backslash stands for, or 0. */
    private static final byte[] UNESCAPED = new byte[256];

    static {
        String letters = "\"\\/bfnrt";
        for (int i = 0; i < letters.length(); i++) {
            UNESCAPED[letters.charAt(i)] = (byte) "\"\\/\b\f\n\r\t".charAt(i);
        }
    }

    private JsonStrings() {}

    static byte unescaped(byte letter) {
        return UNESCAPED[letter & 0xFF];
    }

    /** Whether JSON spells each character as one byte, itself. */
    static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= ESCAPES.length || ESCAPES[text.charAt(i)] != 0) {
                return false;
            }
        }
        return true;
    }

    /** Writes a plain text with its quotes, and returns where it ends. */
    static int writePlain(String text, byte[] out, int at) {
        out[at] = '"';
        for (int i = 0; i < text.length(); i++) {
            out[at + 1 + i] = (byte) text.charAt(i);
        }
        out[at + 1 + text.length()] = '"';
        return at + text.length() + 2;
    }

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
        byte[] quoted = new byte[text.length + text.length / 8 + 3 * Long.BYTES];
        int length = 0;
        quoted[length++] = '"';
        for (int at = 0; at < text.length; ) {
            if (length + 2 * Long.BYTES > quoted.length) {
                quoted = Arrays.copyOf(quoted, 2 * quoted.length);
            }
            if (at + Long.BYTES <= text.length) {
                long word = ByteWords.read(text, at);
                int plain = ByteWords.first(ByteWords.needingEscape(word));
                ByteWords.write(quoted, length, word);
                at += plain;
                length += plain;
                if (plain == Long.BYTES) {
                    continue;
                }
            }
            byte b = text[at++];
            int escape = b < 0 ? 0 : ESCAPES[b];
            if (escape == 0) {
                quoted[length++] = b;
            } else if (escape > 0) {
                quoted[length++] = '\\';
                quoted[length++] = (byte) escape;
            } else {
                byte[] numbered = ("\\u00" + HexFormat.of().withUpperCase().toHexDigits(b)).getBytes(UTF_8);
                System.arraycopy(numbered, 0, quoted, length, numbered.length);
                length += numbered.length;
            }
        }
        quoted[length++] = '"';
        return Arrays.copyOf(quoted, length);
    }

    /** Half a surrogate pair becomes {@code ?}, as it does when it is written. */
    static String unquote(byte[] bytes, int start, int end) {
        if (end - start <= SLICE) {
            return unescape(bytes, start + 1, end - 1);
        }
        List<String> slices = new ArrayList<>();
        for (int from = start + 1; from < end - 1; ) {
            int to = sliceEnd(bytes, from, end - 1);
            slices.add(unescape(bytes, from, to));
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
        return bytes[at] == '\\' && bytes[at + 1] == 'u' && Character.isLowSurrogate(codeUnit(bytes, at));
    }

    private static String unescape(byte[] bytes, int from, int to) {
        int at = from;
        while (at + Long.BYTES <= to && ByteWords.equalTo(ByteWords.read(bytes, at), '\\') == 0) {
            at += Long.BYTES;
        }
        while (at < to && bytes[at] != '\\') {
            at++;
        }
        if (at == to) {
            return new String(bytes, from, to - from, UTF_8);
        }
        // No escape is shorter than what it stands for.
        byte[] text = Arrays.copyOfRange(bytes, from, to);
        int length = at - from;
        while (at < to) {
            if (at + Long.BYTES <= to) {
                long word = ByteWords.read(bytes, at);
                int plain = ByteWords.first(ByteWords.equalTo(word, '\\'));
                ByteWords.write(text, length, word);
                at += plain;
                length += plain;
                if (plain == Long.BYTES) {
                    continue;
                }
            }
            if (bytes[at] != '\\') {
                text[length++] = bytes[at++];
            } else if (bytes[at + 1] != 'u') {
                text[length++] = unescaped(bytes[at + 1]);
                at += 2;
            } else {
                boolean pair = at + 6 < to && isLowSurrogateEscape(bytes, at + 6);
                byte[] character = (pair
                                ? "" + codeUnit(bytes, at) + codeUnit(bytes, at + 6)
                                : String.valueOf(codeUnit(bytes, at)))
                        .getBytes(UTF_8);
                System.arraycopy(character, 0, text, length, character.length);
                length += character.length;
                at += pair ? 12 : 6;
            }
        }
        return new String(text, 0, length, UTF_8);
    }

    private static char codeUnit(byte[] bytes, int escape) {
        int unit = 0;
        for (int i = 2; i < 6; i++) {
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[escape + i]);
        }
        return (char) unit;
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
}
