package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tables whose keys override those of the tables after them. */
record LayeredSettings(List<Settings> tables) {
    /** The first value under any of a key's spellings, or else the last table's absent one. */
    Settings.Value get(String... spellings) {
        List<Settings.Value> values = new ArrayList<>();
        for (Settings table : tables) {
            List<Settings.Value> given = Stream.of(spellings)
                    .map(table::get)
                    .filter(Settings.Value::present)
                    .toList();
            if (given.size() > 1) {
                throw given.getLast().error("is another spelling of " + spellings[0] + ": remove one of the two");
            }
            values.addAll(given);
        }
        return values.isEmpty() ? tables.getLast().get(spellings[0]) : values.getFirst();
    }
}
