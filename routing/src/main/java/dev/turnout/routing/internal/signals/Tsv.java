package dev.turnout.routing.internal.signals;

import dev.turnout.routing.internal.judge.Prompts;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A resource of tab-separated rows. Blank lines and those that start with {@code #} are not rows. */
final class Tsv {
    private Tsv() {}

    static List<List<String>> rows(String name) {
        return Prompts.load(Tsv.class, name)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
    }

    static <E extends Enum<E>> E constant(Class<E> type, String cell) {
        return Enum.valueOf(type, cell.toUpperCase(Locale.ROOT));
    }

    static List<String> words(String cell) {
        return List.of(cell.split(" ", -1));
    }

    /** The regular expression in a row's optional last column; an absent one matches anywhere. */
    static Pattern pattern(List<String> row, int column) {
        return Pattern.compile(row.size() > column ? row.get(column) : "");
    }
}
