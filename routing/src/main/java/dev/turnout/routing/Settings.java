package dev.turnout.routing;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One table of a routes file. Every complaint is a {@link ConfigException} that names the file, line and key. */
public interface Settings {
    /** The value under a key, present or not. Asking for a key makes it a known one. */
    Value get(String key);

    /** The keys that the table holds, in the file's order. */
    List<String> keys();

    /** An error about one key, or about the table when the key is absent, for the caller to throw. */
    ConfigException error(String key, String problem);

    /** Tells the user of something legal but doubtful. */
    void warn(String key, String concern);

    /** A value in a table. Reading one that is absent, or of another type, is an error. */
    interface Value {
        /** This value, or empty when the key is absent. */
        Optional<Value> optional();

        default boolean present() {
            return optional().isPresent();
        }

        /** Any string, blank or not. */
        String string();

        /** A string that is not blank. */
        String text();

        /** A string that is neither blank nor padded. */
        String name();

        /** One of these words, in any letter case; returns it as spelled here. */
        String oneOf(String... words);

        /** One of an enum's constants, written in any letter case. */
        <E extends Enum<E>> E oneOf(Class<E> type);

        boolean flag();

        /** A whole number of at least {@code min}. */
        default int integer(int min) {
            return (int) integer(min, Integer.MAX_VALUE);
        }

        /** A whole number in this closed range. */
        long integer(long min, long max);

        /** A finite number in this closed range. */
        default double number(double min, double max) {
            return decimal(min, max).doubleValue();
        }

        /** A finite number in this closed range, as written. */
        BigDecimal decimal(double min, double max);

        /** A file or folder, relative to the routes file. */
        Path path();

        Settings table();

        List<Value> list();

        /** The elements of a list, or else this value alone. */
        List<Value> oneOrMore();

        /** The value as JSON text. */
        String json();

        /** The named target, which the route may answer with. */
        Target target();

        /** The named target, which the route only consults. */
        Target judge();

        /** The named decision target, for {@link Turn#ask}. */
        Target decisionTarget();

        /** An error about this value, for the caller to throw. */
        ConfigException error(String problem);

        default boolean flagOr(boolean fallback) {
            return present() ? flag() : fallback;
        }

        default int integerOr(int fallback, int min) {
            return present() ? integer(min) : fallback;
        }

        default double numberOr(double fallback, double min, double max) {
            return present() ? number(min, max) : fallback;
        }

        default List<Value> listOrEmpty() {
            return present() ? list() : List.of();
        }
    }
}
