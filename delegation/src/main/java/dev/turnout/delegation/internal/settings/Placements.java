package dev.turnout.delegation.internal.settings;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the keys that say where something runs, which several parts of {@code config.yaml} share. */
public final class Placements {
    private static final List<Field> ENDPOINT = List.of(
            Field.PROVIDER, Field.MODEL, Field.BASE_URL, Field.API_KEY, Field.KEY_ENV, Field.API_MODE, Field.PRICE);
    private static final List<Field> TUNING =
            List.of(Field.REASONING_EFFORT, Field.SERVICE_TIER, Field.REQUEST_OVERRIDES);
    private static final Pattern NAME = Pattern.compile("[\\w*.:-]+");
    private static final String FALLBACKS = "fallback_providers";

    private Placements() {}

    /** A route of the routes file, or else an endpoint with its effort, tier and fallback chain. */
    public static Placement read(Settings table) {
        Placement placement = withChain(keys(table, TUNING, keys(table, ENDPOINT, Placement.PARENT)), table);
        String route = text(table.get("route"));
        if (route.isEmpty()) {
            return placement;
        }
        if (!placement.equals(Placement.PARENT)) {
            throw table.error(
                    "route",
                    "takes its models, efforts and fallbacks from the routes file; remove `route`, or those keys here");
        }
        return placement.with(Field.ROUTE, route);
    }

    /** The sections {@code model}, {@code agent} and {@code fallback_providers} of a whole file. */
    static Placement agent(ConfigTable file) {
        Placement placement = Placement.PARENT;
        if (file.get("model").present() && file.get("model").json().startsWith("{")) {
            Settings model = file.table("model");
            placement = keys(model, ENDPOINT, placement).with(Field.ROUTE, text(model.get("route")));
            String id = text(model.get("default"));
            placement = id.isEmpty() ? placement : placement.with(Field.MODEL, id);
        } else {
            placement = placement.with(Field.MODEL, text(file.get("model")));
        }
        Settings agent = section(file, "agent");

        return withChain(keys(agent, TUNING, placement), file);
    }

    /** The table under a key, or an empty one. */
    public static Settings section(Settings table, String key) {
        Settings.Value value = table.get(key);
        return value.present()
                ? value.table()
                : ConfigTable.of(
                        new ConfigNode.Mapping(Map.of(), 0),
                        new ConfigSource("config.yaml: " + key, "YAML", Path.of(""), unused -> {}));
    }

    /** A list of names that may be absent, or saved as one string, as Hermes Agent's {@code config set} does. */
    public static List<String> names(Settings.Value value) {
        return !value.present()
                ? List.of()
                : NAME.matcher(value.json()).results().map(MatchResult::group).toList();
    }

    /** Text that may be absent or blank, as Hermes Agent writes what is unset. */
    public static String text(Settings.Value value) {
        return value.present() ? value.string().strip() : "";
    }

    private static Placement withChain(Placement placement, Settings table) {
        if (!table.get(FALLBACKS).present()) {
            return placement;
        }
        List<Placement> chain = new ArrayList<>();
        List<Settings.Value> entries = table.get(FALLBACKS).oneOrMore();
        for (int i = 0; i < entries.size(); i++) {
            Placement entry = keys(entries.get(i).table(), ENDPOINT, Placement.PARENT);
            if (entry.has(Field.MODEL) && (entry.has(Field.PROVIDER) || entry.has(Field.BASE_URL))) {
                chain.add(entry);
            } else {
                table.warn(FALLBACKS, "entry " + (i + 1) + " is skipped; give it a provider and a model");
            }
        }
        return placement.withFallbacks(chain);
    }

    private static Placement keys(Settings table, List<Field> keys, Placement start) {
        Placement placement = start;
        for (Field key : keys) {
            Settings.Value value = table.get(key.setting());
            if (value.present()) {
                placement = placement.with(key, value(key, value));
            }
        }
        return placement;
    }

    private static String value(Field key, Settings.Value value) {
        String json = value.json();
        return switch (key) {
            case REQUEST_OVERRIDES, PRICE -> {
                if (!json.startsWith("{")) {
                    throw value.error("must be a table of keys and values");
                }
                yield json.equals("{}") ? "" : json;
            }
            // Hermes Agent reads `off` and `on` as booleans, and writes them back as these.
            case REASONING_EFFORT, SERVICE_TIER ->
                json.equals("false") ? "none" : json.equals("true") ? "on" : value.string();
            default -> value.string();
        };
    }
}
