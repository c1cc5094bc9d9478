package dev.turnout.routing.internal.judge;

import dev.turnout.wire.internal.Texts;
import java.util.regex.Pattern;

/** Shortens text without splitting a character. */
public final class Excerpt {
    private static final String GAP = " […] ";
    private static final int REASON_CHARS = 300;
    private static final Pattern BREAKS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}]+");

    private Excerpt() {}

    /** At most {@code limit} characters: two thirds from the start, the rest from the end. */
    public static String of(String text, int limit) {
        return of(text, limit, 2.0 / 3);
    }

    /** At most {@code limit} characters, of which this share is from the start and the rest from the end. */
    public static String of(String text, int limit, double headShare) {
        if (text.length() <= limit) {
            return text;
        }
        int room = limit - GAP.length();
        int head = (int) (room * headShare);
        return Texts.start(text, head) + GAP + Texts.end(text, room - head);
    }

    /** A judge's words as a receipt or a log may show them: short, and on one line. */
    public static String reason(String words) {
        return BREAKS.matcher(of(words.strip(), REASON_CHARS)).replaceAll(" ");
    }
}
