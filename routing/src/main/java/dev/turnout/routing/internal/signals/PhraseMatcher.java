package dev.turnout.routing.internal.signals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds all of a table's phrases in one pass over a lower-case text. */
final class PhraseMatcher<T> {
    /** How far a row's expression may look, which keeps a scan linear. */
    private static final int REACH = 160;

    private static final int BUCKETS = 1 << 12;

    record Hit<T>(T meaning, int start) {}

    private record Entry<T>(String phrase, Anchor anchor, Pattern followedBy, T meaning) {}

    private enum Anchor {
        ANYWHERE,
        LINE,
        START
    }

    /** By a hash of the first three characters, so that most positions cost one look-up. */
    private final List<List<Entry<T>>> buckets = new ArrayList<>(Collections.nCopies(BUCKETS, List.of()));

    private final boolean[] occupied = new boolean[BUCKETS];

    /** Each row ends in an anchor, a phrase and an optional expression, starting at this column. */
    PhraseMatcher(String table, int column, Function<List<String>, T> meaning) {
        for (List<String> row : Tsv.rows(table)) {
            String phrase = row.get(column + 1);
            Entry<T> entry = new Entry<>(
                    phrase,
                    Tsv.constant(Anchor.class, row.get(column)),
                    Tsv.pattern(row, column + 2),
                    meaning.apply(row));
            int bucket = bucket(phrase, 0);
            buckets.set(
                    bucket,
                    Stream.concat(buckets.get(bucket).stream(), Stream.of(entry))
                            .toList());
            occupied[bucket] = true;
        }
    }

    /** A phrase is three ASCII characters or more, or starts with a symbol, which is rare enough by itself. */
    private static int bucket(String text, int at) {
        if (text.charAt(at) > Byte.MAX_VALUE || at + 3 > text.length()) {
            return text.charAt(at) & (BUCKETS - 1);
        }
        return (text.charAt(at) * 1021 + text.charAt(at + 1) * 37 + text.charAt(at + 2)) & (BUCKETS - 1);
    }

    List<Hit<T>> find(String text) {
        List<Hit<T>> hits = new ArrayList<>();
        for (int at = candidate(text, 0); at < text.length(); at = candidate(text, at + 1)) {
            for (Entry<T> entry : buckets.get(bucket(text, at))) {
                if (matches(entry, text, at)) {
                    hits.add(new Hit<>(entry.meaning(), at));
                }
            }
        }
        return hits;
    }

    private int candidate(String text, int from) {
        int at = from;
        while (at < text.length() && !occupied[bucket(text, at)]) {
            at++;
        }
        return at;
    }

    private static boolean matches(Entry<?> entry, String text, int at) {
        if (!text.startsWith(entry.phrase(), at) || !anchored(entry.anchor(), text, at)) {
            return false;
        }
        int end = at + entry.phrase().length();
        return entry.followedBy()
                .matcher(text)
                .region(end, Math.min(text.length(), end + REACH))
                .useTransparentBounds(true)
                .lookingAt();
    }

    private static boolean anchored(Anchor anchor, String text, int at) {
        return switch (anchor) {
            case ANYWHERE -> true;
            case LINE -> at == 0 || text.charAt(at - 1) == '\n';
            case START -> at == 0;
        };
    }
}
