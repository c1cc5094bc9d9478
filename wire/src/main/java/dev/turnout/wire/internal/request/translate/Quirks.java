package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.internal.model.ModelTable;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Which hosts and models have which quirks, from the table of models. A row holds where all its patterns match. */
public final class Quirks {
    private record Row(Pattern host, Pattern model, List<Quirk> quirks) {}

    private static final List<Row> TABLE =
            ModelTable.section("quirks").valueStream().map(Quirks::row).toList();

    // Matching the table costs more than splicing a small request. Its keys come from configuration.
    private static final int MOST_CACHED = 1024;
    private static final Map<List<String>, Set<Quirk>> CACHE = new ConcurrentHashMap<>();

    private Quirks() {}

    public static Set<Quirk> of(String host, String model) {
        if (CACHE.size() > MOST_CACHED) {
            CACHE.clear();
        }
        return CACHE.computeIfAbsent(List.of(host, model), unused -> match(host, model));
    }

    private static Set<Quirk> match(String host, String model) {
        Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
        for (Row row : TABLE) {
            if (row.host.matcher(host).find() && row.model.matcher(model).find()) {
                quirks.addAll(row.quirks);
            }
        }
        return Collections.unmodifiableSet(quirks);
    }

    private static Row row(JsonNode row) {
        return new Row(
                Pattern.compile("(?i)(?:^|\\.)(?:" + row.path("host").asString(".*") + ")$"),
                ModelTable.modelPattern(row),
                row.required("quirks")
                        .valueStream()
                        .map(name -> Quirk.valueOf(name.asString().toUpperCase(Locale.ROOT)))
                        .toList());
    }
}
