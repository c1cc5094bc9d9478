package dev.turnout.wire.internal.request.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.WireException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.JsonStringEncoder;

/** Between Java text and the bytes that spell it in JSON. Every input here has been validated by a scan. */
final class Spelling {
    private Spelling() {}

    /** Half a surrogate pair, which providers refuse, becomes {@code ?}. */
    static byte[] quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 16).append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return quoted.append('"').toString().getBytes(UTF_8);
    }

    static String unquote(byte[] bytes, int start, int end) {
        for (int at = start; at < end; at++) {
            if (bytes[at] == '\\') {
                return unescape(bytes, start, end);
            }
        }
        return new String(bytes, start + 1, end - start - 2, UTF_8);
    }

    private static String unescape(byte[] bytes, int start, int end) {
        try (JsonParser parser = Outline.FACTORY.createParser(ObjectReadContext.empty(), bytes, start, end - start)) {
            parser.nextToken();
            return parser.getString();
        } catch (JacksonException e) {
            throw new WireException("The string at byte " + start + " is not valid UTF-8. Send UTF-8 JSON.");
        }
    }

    /** The same JSON without blanks between tokens. Overwrites its argument. */
    static String compact(byte[] json) {
        int length = 0;
        boolean quoted = false;
        boolean escaped = false;
        for (byte b : json) {
            if (quoted || !Outline.isBlank(b)) {
                json[length++] = b;
            }
            quoted ^= b == '"' && !escaped;
            escaped = b == '\\' && !escaped;
        }
        return new String(json, 0, length, UTF_8);
    }

    /** How deep objects and arrays nest. */
    static int depth(byte[] json) {
        int deepest = 0;
        try (JsonParser parser = Outline.FACTORY.createParser(ObjectReadContext.empty(), json)) {
            while (parser.nextToken() != null) {
                deepest = Math.max(deepest, parser.streamReadContext().getNestingDepth());
            }
        }
        return deepest;
    }
}
