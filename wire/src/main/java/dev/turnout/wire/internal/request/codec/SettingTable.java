package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.Resources;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What becomes of each top-level field of one protocol's requests in a translation: it is carried over, refused, or
 * listed as dropped. The table is the file {@code settings.tsv} beside the protocol's classes.
 */
public final class SettingTable {
    /** What a field means. */
    public enum Kind {
        /** The conversation, the tool choice or the sending of the request accounts for it. */
        HANDLED,
        /** An object whose own fields have rows. */
        OBJECT,
        /** Without it, the answer would not be the one that was asked for. */
        REFUSED,
        DROPPED,
        OUTPUT_LIMIT,
        /** {@code temperature} or {@code top_p}. */
        SAMPLING,
        TOP_K,
        STOP,
        VERBOSITY,
        CACHE_CONTROL,
        /** Only OpenAI is sure to take it. */
        OPENAI
    }

    /** {@code idle} are the values that ask for nothing, so that leaving them out changes nothing. */
    private record Row(Kind kind, List<String> idle, String remedy) {}

    private static final Row UNKNOWN = new Row(Kind.DROPPED, List.of(), "");

    private final Map<String, Row> rows = new HashMap<>();

    public SettingTable(Class<?> protocol) {
        for (List<String> cells : Resources.rows(protocol, "settings.tsv", 4)) {
            Row row = new Row(
                    Kind.valueOf(cells.get(1).toUpperCase(Locale.ROOT)),
                    List.of(cells.get(2).split(" ")),
                    cells.get(3));
            Stream.of(cells.getFirst().split(" ")).forEach(field -> rows.put(field, row));
        }
    }

    /** Refuses a request whose fields cannot cross, before any work is spent on its history. */
    public void check(Node client, Recipient target) {
        for (Node field : client.members()) {
            if (kindOf(field) == Kind.REFUSED) {
                throw target.cannotTake("the field " + field.key(), row(field).remedy());
            }
        }
    }

    /** Adds a client's settings to a translated body. */
    public void carry(Node client, RequestBody body) {
        for (Node field : client.members()) {
            switch (kindOf(field)) {
                case HANDLED -> {}
                case OBJECT -> carry(Expect.object(field), body);
                default -> {
                    Expect.that(field, kindOf(field) != Kind.SAMPLING || field.isNumber(), "a number");
                    if (!body.set(kindOf(field), field)) {
                        body.target.changes().notInFormat(field.path());
                    }
                }
            }
        }
    }

    /** The sequences of a field of the kind {@code STOP}. */
    public static List<String> stopSequences(Node field) {
        return (field.isArray() ? field.elements() : List.of(field))
                .stream().map(Expect::string).toList();
    }

    private Kind kindOf(Node field) {
        Row row = row(field);

        return !field.present() || (field.length() < 100 && row.idle().contains(field.json()))
                ? Kind.HANDLED
                : row.kind();
    }

    private Row row(Node field) {
        return rows.getOrDefault(field.path(), UNKNOWN);
    }
}
