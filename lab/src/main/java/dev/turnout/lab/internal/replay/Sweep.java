package dev.turnout.lab.internal.replay;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.turn.Route;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A numeric key of a route, and the route at each of its values. */
record Sweep(String key, SortedMap<BigDecimal, Route> routes) {
    private static final int MAX_VALUES = 50;
    private static final String NUMBER = "-?(\\d{1,15}(\\.\\d{1,9})?|\\.\\d{1,9})";

    /** What a bare {@code --sweep} varies: the first of these that the route takes. */
    private static final List<String> USUAL_KEYS =
            List.of("confirmations", "tolerance", "base_threshold", "cutoff", "confidence_threshold");

    /** Reads nothing, {@code KEY}, {@code KEY=A,B,C} or {@code KEY=FROM:TO:STEP}. */
    static Sweep of(String wish, RouteUnderTest candidate) {
        if (wish.isBlank()) {
            return usual(candidate);
        }
        String[] halves = wish.split("=", 2);
        String key = halves[0].strip().toLowerCase(Locale.ROOT);
        List<BigDecimal> values = values(halves.length == 2 ? halves[1].replace(" ", "") : usualValues(key));
        try {
            return at(key, values, candidate)
                    .orElseThrow(() -> new ConfigException(
                            "the route " + candidate.route().id() + " has no such key; name one of its numeric keys"));
        } catch (ConfigException e) {
            throw new ConfigException("--sweep " + wish + ": " + e.getMessage(), e);
        }
    }

    private static Sweep usual(RouteUnderTest candidate) {
        List<String> keys = candidate.route().backend().equals("escalation")
                ? USUAL_KEYS
                : USUAL_KEYS.subList(1, USUAL_KEYS.size());
        ConfigException refusal = new ConfigException("the route has no usual key to vary");
        for (String key : keys) {
            try {
                Optional<Sweep> sweep = at(key, values(usualValues(key)), candidate);
                if (sweep.isPresent()) {
                    return sweep.get();
                }
            } catch (ConfigException e) {
                refusal = e;
            }
        }
        throw new ConfigException(
                "--sweep: " + refusal.getMessage() + ". Name a key and its values: --sweep KEY=1,2,3");
    }

    /** A key is sought in the route's table and then in those within it, since it may be absent and have a default. */
    private static Optional<Sweep> at(String key, List<BigDecimal> values, RouteUnderTest candidate) {
        Deque<List<String>> tables = new ArrayDeque<>(List.of(List.of()));
        while (!tables.isEmpty()) {
            List<String> table = tables.remove();
            List<String> path = within(table, key.split("\\.", -1));
            try {
                SortedMap<BigDecimal, Route> routes = new TreeMap<>();
                values.forEach(value -> routes.put(value, candidate.with(path, value)));
                return Optional.of(new Sweep(String.join(".", path), routes));
            } catch (ConfigException e) {
                if (!String.valueOf(e.getMessage()).contains("unknown key")) {
                    throw e;
                }
            }
            JsonNode settings = candidate.settings();
            for (String name : table) {
                settings = settings.path(name);
            }
            settings.propertyStream()
                    .filter(entry -> entry.getValue().isObject())
                    .forEach(entry -> tables.add(within(table, entry.getKey())));
        }
        return Optional.empty();
    }

    private static List<String> within(List<String> table, String... keys) {
        return Stream.concat(table.stream(), Stream.of(keys)).toList();
    }

    private static String usualValues(String key) {
        if (key.endsWith("confirmations")) {
            return "1:5:1";
        }
        if (key.endsWith("tolerance")) {
            return "0:0.5:0.05";
        }
        if (key.endsWith("threshold") || key.endsWith("cutoff")) {
            return "0:1:0.1";
        }
        throw new ConfigException("--sweep " + key + " needs its values, as in " + key + "=1,2,3");
    }

    private static List<BigDecimal> values(String text) {
        boolean range = text.contains(":");
        List<String> words = List.of(text.split(range ? ":" : ",", -1));
        if (!words.stream().allMatch(word -> word.matches(NUMBER)) || (range && words.size() != 3)) {
            throw new ConfigException("--sweep: write the values as 1,2,3 or as FROM:TO:STEP, not as `" + text + "`");
        }
        List<BigDecimal> numbers = words.stream().map(BigDecimal::new).toList();
        List<BigDecimal> values = range
                ? Stream.iterate(numbers.get(0), value -> value.compareTo(numbers.get(1)) <= 0, numbers.get(2)::add)
                        .limit(MAX_VALUES + 1)
                        .toList()
                : numbers;
        if (values.isEmpty() || values.size() > MAX_VALUES) {
            throw new ConfigException("--sweep: give from 1 to " + MAX_VALUES + " values; a range must rise");
        }
        return values.stream().map(BigDecimal::stripTrailingZeros).toList();
    }
}
