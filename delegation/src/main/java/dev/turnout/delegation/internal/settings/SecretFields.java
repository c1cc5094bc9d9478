package dev.turnout.delegation.internal.settings;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Says which settings hold keys. They are masked when shown, and go only to the host that they were written for. */
public final class SecretFields {
    private static final Pattern CREDENTIAL = Pattern.compile("(?i)(key|token|secret|password|authorization|cookie)$");
    private static final Pattern HEADERS = Pattern.compile("(extra_)?headers");

    /** Proxies take their keys in headers of any name, so every header counts as a key unless it is listed here. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)user-agent|http-referer|x-title|anthropic-beta|openai-beta|accept|content-type|prompt_cache_key");

    private SecretFields() {}

    /** Whether the value under these keys is a secret. A list's items are of the same kind as the list. */
    public static boolean isSecret(List<String> path) {
        List<String> names = path.stream().filter(key -> !key.matches("\\d+")).toList();
        if (names.isEmpty() || HARMLESS.matcher(names.getLast()).matches()) {
            return false;
        }
        return CREDENTIAL.matcher(names.getLast()).find()
                || (names.size() > 1
                        && HEADERS.matcher(names.get(names.size() - 2)).matches());
    }

    /** The secrets in a table at any depth, each by its keys from that table. Blank ones are left out. */
    public static Map<List<String>, String> in(JsonNode table) {
        Map<List<String>, String> found = new LinkedHashMap<>();
        collect(table, List.of(), found);
        return found;
    }

    /** A path with one more key. */
    public static List<String> below(List<String> path, Object key) {
        List<String> longer = new ArrayList<>(path);
        longer.add(key.toString());
        return List.copyOf(longer);
    }

    private static void collect(JsonNode value, List<String> path, Map<List<String>, String> found) {
        if (value.isObject()) {
            value.properties().forEach(field -> collect(field.getValue(), below(path, field.getKey()), found));
        } else if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                collect(value.get(i), below(path, i), found);
            }
        } else if (isSecret(path) && !value.isNull() && !value.asString("").isBlank()) {
            found.put(path, value.asString(""));
        }
    }
}
