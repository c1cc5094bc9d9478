package dev.turnout.routing.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds what a mistyped name was meant to be. */
public final class Suggestions {
    private static final int MAX_LISTED = 40;

    private Suggestions() {}

    /** The remedy for an unknown name: the nearest known one, or else all of them. */
    public static String remedy(String written, Collection<String> known) {
        if (known.isEmpty()) {
            return "there are none";
        }
        return nearest(written, known)
                .or(() -> known.stream()
                        .filter(name -> written.length() > 3 && name.startsWith(written))
                        .findFirst())
                .map(name -> "did you mean `" + name + "`?")
                .orElseGet(() -> "expected one of: "
                        + String.join(", ", known.stream().limit(MAX_LISTED).toList()));
    }

    public static Optional<String> nearest(String written, Collection<String> known) {
        int tolerance = Math.clamp(written.length() / 3, 1, 3);
        return known.stream()
                .filter(name -> Math.abs(name.length() - written.length()) <= tolerance)
                .filter(name -> distance(written, name) <= tolerance)
                .min(Comparator.comparingInt(name -> distance(written, name)));
    }

    /** Edits between two names, whatever their letter case; swapping neighbours counts as one. */
    private static int distance(String first, String second) {
        String a = first.toLowerCase(Locale.ROOT);
        String b = second.toLowerCase(Locale.ROOT);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
