package dev.turnout.delegation.internal.tools;

import com.google.re2j.Pattern;

/** A pattern in which {@code *} is any text and {@code ?} any character. Matching takes linear time. */
public record Glob(String written, Pattern pattern) {
    /** Letter case is ignored, and <code>{a,b}</code> and {@code **}{@code /} mean what they do in a shell. */
    public static Glob of(String written) {
        StringBuilder regex = new StringBuilder();
        int closing = -1;
        for (int i = 0; i < written.length(); i = written.offsetByCodePoints(i, 1)) {
            int next = written.codePointAt(i);
            if (written.startsWith("**/", i)) {
                regex.append("(?:.*/)?");
                i += 2;
            } else if (next == '{' && i > closing && isChoice(written, i)) {
                closing = written.indexOf('}', i);
                regex.append("(?:");
            } else if (i == closing || (next == ',' && i < closing)) {
                regex.append(i == closing ? ')' : '|');
            } else {
                regex.append(next == '*' ? ".*" : next == '?' ? "." : Pattern.quote(Character.toString(next)));
            }
        }
        return new Glob(written, Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL));
    }

    private static boolean isChoice(String written, int opening) {
        int comma = written.indexOf(',', opening);
        return comma >= 0 && comma < written.indexOf('}', opening);
    }

    public boolean matches(String text) {
        return pattern.matches(text);
    }
}
