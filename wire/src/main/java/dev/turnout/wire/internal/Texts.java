package dev.turnout.wire.internal;

/** Shortens text. No result holds half of a surrogate pair that was whole, which providers would refuse. */
public final class Texts {
    public static final String BYTE_ORDER_MARK = "\uFEFF";

    private Texts() {}

    /** At most so many characters from the start. */
    public static String start(String text, long most) {
        return text.length() <= most ? text : text.substring(0, splits(text, (int) most) ? (int) most - 1 : (int) most);
    }

    /** At most so many characters from the end. */
    public static String end(String text, int most) {
        int from = Math.max(0, text.length() - most);
        return text.substring(splits(text, from) ? from + 1 : from);
    }

    /** The start, with an ellipsis if there was more. */
    public static String abbreviate(String text, int most) {
        return text.length() <= most ? text : start(text, most - 1L) + "…";
    }

    /** The same on one line. */
    public static String line(String text, int most) {
        return abbreviate(text, most).strip().replaceAll("\\s+", " ");
    }

    /** The start and the end, which together have at most so many characters, and a note of what lay between. */
    public static String middle(String text, int most) {
        String start = start(text, most - most / 4);
        String end = end(text, Math.max(0, most / 4 - 1));
        return text.length() <= most
                ? text
                : start + "\n[… " + (text.length() - start.length() - end.length()) + " characters left out …]\n" + end;
    }

    public static String withoutByteOrderMark(String text) {
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    private static boolean splits(String text, int at) {
        return at > 0 && at < text.length() && Character.isLowSurrogate(text.charAt(at));
    }
}
