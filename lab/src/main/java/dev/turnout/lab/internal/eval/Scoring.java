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
    private static final Pattern LABEL = Pattern.compile("^([*_]*)(?:the )?(?:final )?answer(?: is:?\\1|\\1:|:\\1)");
    private static final int LONGEST_ANSWER = 2_000;
    private static final Pattern NUMBER =
            Pattern.compile("\\$?([+-]?(?:\\d{1,3}(?:,\\d{3}){1,12}|\\d{1,40})(?:\\.\\d{1,40})?(?:e[+-]?\\d{1,3})?)");

    /** Marks on both sides. Double underscores belong to a name, as in {@code __init__}. */
    private static final Pattern EMPHASIS = Pattern.compile("([*`\"'])(.+)\\1|(_)([^_]+)_");

    private Scoring() {}

    /** Whether a message ends in this answer, on lines of its own. Case and emphasis aside, and for a JSON number the way it is written. */
    static boolean answers(String message, JsonNode expected) {
        List<String> wanted = lines(expected.asString(), expected.isNumber());
        List<String> given = lines(message, expected.isNumber());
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

    private static List<String> lines(String text, boolean numeric) {
        return text.lines()
                .filter(line -> !line.strip().matches("(```\\w*)?"))
                .map(line -> plain(line, numeric))
                .toList();
    }

    private static String plain(String line, boolean numeric) {
        String text = Normalizer.normalize(line, Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("(?U)\\s+", " ");
        String bare = trimmed(LABEL.matcher(trimmed(text)).replaceFirst(""));
        Matcher number = NUMBER.matcher(bare);
        if (numeric && number.matches()) {
            return new BigDecimal(number.group(1).replace(",", ""))
                    .stripTrailingZeros()
                    .toString();
        }
        // An answer such as * is all decoration.
        return bare.isEmpty() ? text.strip() : bare;
    }

    private static String trimmed(String text) {
        if (text.length() > LONGEST_ANSWER) {
            return text.strip();
        }
        String bare = text.strip();
        for (String before = ""; !bare.equals(before); ) {
            before = bare;
            Matcher marked = EMPHASIS.matcher(bare);
            bare = (marked.matches()
                            ? marked.group(marked.group(1) == null ? 4 : 2)
                            : bare.endsWith(".") ? bare.substring(0, bare.length() - 1) : bare)
                    .strip();
        }
        return bare;
    }
}
