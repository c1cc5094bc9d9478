package dev.turnout.ledger.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Digest;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes any Java string fit a text column. PostgreSQL refuses NUL, UTF-8 has no half of a surrogate pair, and an index
 * takes only short values. The escape is U+0001, which is rare, so that nearly all text is stored as it is.
 */
final class StoredText {
    /** Sorts after everything that escaped text can hold. */
    static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);

    private static final char ESCAPE = 1;
    private static final Pattern ESCAPED = Pattern.compile("\\x01(\\p{XDigit}{6})");
    private static final int INDEXED_CODE_POINTS = 400;

    private StoredText() {}

    static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        int copied = 0;
        for (int at = 0; at < text.length(); ) {
            char unit = text.charAt(at);
            if (unit > ESCAPE && unit < Character.MIN_SURROGATE) {
                at++;
                continue;
            }
            int point = text.codePointAt(at);
            int next = at + Character.charCount(point);
            if (point <= ESCAPE
                    || point == Character.MAX_CODE_POINT
                    || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
                escaped.append(text, copied, at)
                        .append(ESCAPE)
                        .append(HexFormat.of().toHexDigits(point, 6));
                copied = next;
            }
            at = next;
        }
        return copied == 0 ? text : escaped.append(text, copied, text.length()).toString();
    }

    static String unescape(String stored) {
        if (stored.indexOf(ESCAPE) < 0) {
            return stored;
        }
        return ESCAPED.matcher(stored)
                .replaceAll(
                        found -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(found.group(1)))));
    }

    /** A value for an indexed column, which differs for different texts and starts with {@link #head}. */
    static String id(String text) {
        String escaped = escape(text);
        String head = cut(escaped);
        return head.equals(escaped) ? head : head + HexFormat.of().formatHex(digest(text));
    }

    static @Nullable String idOrNull(@Nullable String text) {
        return text == null ? null : id(text);
    }

    /** What the id of every text with this prefix starts with. */
    static String head(String prefix) {
        return cut(escape(prefix));
    }

    static byte[] digest(String text) {
        return Digest.sha256().digest(escape(text).getBytes(UTF_8));
    }

    private static String cut(String escaped) {
        return escaped.codePointCount(0, escaped.length()) <= INDEXED_CODE_POINTS
                ? escaped
                : escaped.substring(0, escaped.offsetByCodePoints(0, INDEXED_CODE_POINTS));
    }
}
