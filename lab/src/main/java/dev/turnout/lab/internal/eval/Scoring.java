package dev.turnout.lab.internal.eval;

import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads a score out of an answer, or out of what a command printed. */
final class Scoring {
    private static final Pattern LABEL = Pattern.compile("^(?:the )?(?:final )?answer(?: is:?|[*_]*:)");
    private static final Pattern NUMBER =
            Pattern.compile("\\$?([+-]?(?:\\d{1,3}(?:,\\d{3}){1,12}|\\d{1,40})(?:\\.\\d{1,40})?(?:e[+-]?\\d{1,3})?)");
    private static final String DECORATION = " *_`\"'";

    private Scoring() {}

    /** Whether a message ends in this answer, on lines of its own. Case, emphasis and the way a number is written aside. */
    static boolean answers(String message, String expected) {
        List<String> wanted = lines(expected);
        List<String> given = lines(message);
        return !wanted.isEmpty()
                && given.size() >= wanted.size()
                && given.subList(given.size() - wanted.size(), given.size()).equals(wanted);
    }

    /** From the last line that is a JSON object with a {@code score} from 0 to 1. */
    static OptionalDouble reported(String printed) {
        return printed.lines()
                .map(String::strip)
                .filter(line -> line.startsWith("{") && line.contains("\"score\""))
                .reduce((earlier, later) -> later)
                .map(Scoring::score)
                .orElse(OptionalDouble.empty());
    }

    private static OptionalDouble score(String line) {
        try {
            JsonNode score = Json.MAPPER.readTree(line).path("score");
            double value = score.isBoolean() ? (score.booleanValue() ? 1 : 0) : score.doubleValue(-1);
            return value >= 0 && value <= 1 ? OptionalDouble.of(value) : OptionalDouble.empty();
        } catch (JacksonException | NumberFormatException notJson) {
            return OptionalDouble.empty();
        }
    }

    private static List<String> lines(String text) {
        return text.lines()
                .filter(line -> !line.strip().matches("(```\\w*)?"))
                .map(Scoring::plain)
                .toList();
    }

    private static String plain(String line) {
        String text = Normalizer.normalize(line, Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("(?U)\\s+", " ");
        String bare = trimmed(LABEL.matcher(trimmed(text)).replaceFirst(""));
        Matcher number = NUMBER.matcher(bare);
        if (number.matches()) {
            return new BigDecimal(number.group(1).replace(",", ""))
                    .stripTrailingZeros()
                    .toString();
        }
        // An answer such as * is all decoration.
        return bare.isEmpty() ? text.strip() : bare;
    }

    private static String trimmed(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && DECORATION.indexOf(text.charAt(start)) >= 0) {
            start++;
        }
        while (start < end && (DECORATION + ".").indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return text.substring(start, end);
    }
}
