package dev.turnout.cli.internal.keys;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Keys;
import dev.turnout.wire.internal.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code keys list} prints. */
record KeyList(List<Key> declared, List<Keys.Issued> issued) {
    String json() {
        ObjectNode list = Json.object();
        ArrayNode keys = list.putArray("keys");
        declared.forEach(key -> keys.add(key.json().put("source", "config")));
        issued.forEach(each -> keys.add(each.key()
                .json()
                .put("source", "store")
                .put("created", each.created().toString())
                .put("revoked", each.revoked() == null ? null : each.revoked().toString())));
        return list.toPrettyString();
    }

    String table() {
        if (declared.isEmpty() && issued.isEmpty()) {
            return "There are no keys. `turnout keys create NAME` makes one.";
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("NAME", "ROLE", "ROUTES", "ALLOWANCES", "RATE", "STATE"));
        declared.forEach(key -> rows.add(row(key, "in the routes file")));
        issued.forEach(each -> rows.add(row(
                each.key(),
                each.revoked() == null ? "created " + time(each.created()) : "revoked " + time(each.revoked()))));
        String format = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        return rows.stream()
                .map(row -> TerminalText.inert(format.formatted(row.toArray())).stripTrailing())
                .collect(Collectors.joining(System.lineSeparator()));
    }

    private static List<String> row(Key key, String state) {
        String allowances = key.allowances().stream()
                .map(allowance -> allowance.name() + " " + Dollars.exact(allowance.usd()))
                .collect(Collectors.joining(", "));
        return List.of(
                key.name(),
                key.admin() ? "admin" : "user",
                key.routes() == null ? "all" : String.join(", ", key.routes()),
                key.limited() ? allowances : "unlimited",
                rate(key),
                state);
    }

    private static String rate(Key key) {
        StringJoiner limits = new StringJoiner(", ").setEmptyValue("unlimited");
        if (key.requestsPerMinute() != null) {
            limits.add(key.requestsPerMinute() + " a minute");
        }
        if (key.maxConcurrent() != null) {
            limits.add(key.maxConcurrent() + " at once");
        }
        return limits.toString();
    }

    private static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
