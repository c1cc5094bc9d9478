package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The bytes of an event, with gaps for the string values of some keys. */
final class EventTemplate {
    /** One more than there are gaps. The quotes belong to these. */
    private final List<byte[]> literals;

    private EventTemplate(List<byte[]> literals) {
        this.literals = literals;
    }

    /** Null unless each key occurs once, in this order, with a string. An escape could hide one, so there may be none. */
    static @Nullable EventTemplate of(byte[] event, List<String> keys) {
        String text = new String(event, ISO_8859_1);
        List<byte[]> literals = new ArrayList<>();
        int from = 0;
        for (String key : keys) {
            String quoted = '"' + key + '"';
            int at = text.indexOf(quoted);
            int after = at + quoted.length();
            int gap = after + (text.startsWith(": ", after) ? 3 : 2);
            if (at < from
                    || at != text.lastIndexOf(quoted)
                    || !text.startsWith(":", after)
                    || !text.startsWith("\"", gap - 1)) {
                return null;
            }
            literals.add(Arrays.copyOfRange(event, from, gap));
            from = text.indexOf('"', gap);
        }
        literals.add(Arrays.copyOfRange(event, from, event.length));
        return text.indexOf('\\') < 0 ? new EventTemplate(literals) : null;
    }

    /** The strings in the gaps, or null if the event differs anywhere else. */
    @Nullable
    List<String> match(byte[] event) {
        List<String> values = new ArrayList<>(2);
        int at = 0;
        for (int i = 0; ; i++) {
            byte[] literal = literals.get(i);
            int gap = at + literal.length;
            if (gap > event.length || !Arrays.equals(event, at, gap, literal, 0, literal.length)) {
                return null;
            }
            if (i == literals.size() - 1) {
                return gap == event.length ? values : null;
            }
            boolean plain = true;
            for (at = gap; at < event.length && event[at] != '"'; at += event[at] == '\\' ? 2 : 1) {
                plain &= isPlain(event[at]);
            }
            String value = at >= event.length
                    ? null
                    : plain ? new String(event, gap, at - gap, ISO_8859_1) : unquote(event, gap - 1, at + 1);
            if (value == null) {
                return null;
            }
            values.add(value);
        }
    }

    /** Values beyond its gaps are left out. */
    void write(List<String> values, ByteSink out) {
        for (int i = 0; i < literals.size() - 1; i++) {
            out.writeBytes(literals.get(i));
            byte[] text = values.get(i).getBytes(UTF_8);
            if (isPlain(text)) {
                out.writeBytes(text);
            } else {
                // A provider may split a surrogate pair between events, and Jackson keeps each half.
                byte[] quoted = Json.MAPPER.writeValueAsBytes(values.get(i));
                out.write(quoted, 1, quoted.length - 2);
            }
        }
        out.writeBytes(literals.getLast());
    }

    private static @Nullable String unquote(byte[] event, int from, int to) {
        JsonNode string = Json.parse(Arrays.copyOfRange(event, from, to));
        return string == null ? null : string.stringValue();
    }

    private static boolean isPlain(byte[] text) {
        for (byte b : text) {
            if (!isPlain(b)) {
                return false;
            }
        }
        return true;
    }

    /** Whether JSON spells it as it is. A half of a surrogate pair is a question mark by now, and so that is not. */
    private static boolean isPlain(byte b) {
        return b >= ' ' && b != '"' && b != '\\' && b != '?';
    }
}
