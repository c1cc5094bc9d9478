package dev.turnout.delegation.internal.agent;

/** Shortens text, and shows where. */
public final class Clip {
    private Clip() {}

    /** The beginning, on one line. */
    public static String line(String text, int most) {
        String start = text.length() <= most ? text : text.substring(0, whole(text, most - 1)) + "…";
        return start.strip().replaceAll("\\s+", " ");
    }

    /** The beginning and the end, which together have at most so many characters. */
    public static String middle(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        int head = whole(text, most - most / 4);
        int tail = whole(text, Math.min(text.length(), text.length() - most / 4 + 1));
        return text.substring(0, head) + "\n[… " + (tail - head) + " characters left out …]\n" + text.substring(tail);
    }

    /** This place, or the one before it if this would split a character. */
    private static int whole(String text, int at) {
        return at > 0 && at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at - 1 : at;
    }
}
