package dev.turnout.delegation.internal.editor;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.internal.route.KeyOrigin;
import dev.turnout.delegation.internal.route.NamedProviders;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.SecretFields;
import dev.turnout.routing.ConfigException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Lists the keys in {@code config.yaml} with the addresses that they go to, to see whether an edit has moved one. */
final class KeyAddresses {
    /**
     * @param key the key itself, or the name of its variable
     * @param address empty while the file does not say where the key goes
     */
    private record SavedKey(List<String> path, String key, Optional<KeyOrigin> address) {
        @Override
        public String toString() {
            return String.join(".", path);
        }
    }

    private final NamedProviders named;
    private final Placement model;
    private final List<SavedKey> keys = new ArrayList<>();

    private KeyAddresses(ConfigFile file) {
        JsonNode root = file.get(List.of());
        this.named = new NamedProviders(file, Map.of());
        this.model = placement(root.path("model"));
        for (String section : List.of(
                "model", "agent", "delegation", "fallback_providers", "providers", "custom_providers", "mcp_servers")) {
            collect(List.of(section), root.path(section), KeyOrigin.of(model));
        }
    }

    /** @param entered the places of the keys that the user gave with this edit, and so for their new addresses */
    static void requireUnmoved(ConfigFile before, ConfigFile after, Set<List<String>> entered) {
        Map<String, Set<KeyOrigin>> givenFor = new HashMap<>();
        for (SavedKey saved : new KeyAddresses(before).keys) {
            saved.address()
                    .ifPresent(address -> givenFor.computeIfAbsent(saved.key(), unused -> new LinkedHashSet<>())
                            .add(address));
        }
        for (SavedKey kept : new KeyAddresses(after).keys) {
            Set<KeyOrigin> addresses = givenFor.get(kept.key());
            if (addresses != null
                    && !entered.contains(kept.path())
                    && kept.address().filter(addresses::contains).isEmpty()) {
                throw new ConfigException(refusal(after, kept, addresses));
            }
        }
    }

    private static String refusal(ConfigFile file, SavedKey key, Set<KeyOrigin> givenFor) {
        String option = key.path().size() > 5
                ? file.get(key.path().subList(0, 5)).path("name").asString("")
                : "";
        return "%s%s was saved for %s, and this edit would %s; remove it, or enter the key again for the new address"
                .formatted(
                        option.isEmpty() ? "" : "`" + option + "`: ",
                        key,
                        givenFor.stream().map(KeyOrigin::toString).collect(Collectors.joining(" and ")),
                        key.address().map(to -> "send it to " + to).orElse("leave it without an address"));
    }

    /** A table that names an address is where the keys in it and below it go. Any others go where {@code model} is. */
    private void collect(List<String> path, JsonNode value, Optional<KeyOrigin> around) {
        if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                collect(SecretFields.below(path, i), value.get(i), around);
            }
        } else if (value.isObject()) {
            Optional<KeyOrigin> address = addressOf(path, value, around);
            value.properties()
                    .forEach(field -> collect(SecretFields.below(path, field.getKey()), field.getValue(), address));
        } else if ((SecretFields.isSecret(path) || path.getLast().equals("key_env"))
                && !value.asString("").isBlank()) {
            keys.add(new SavedKey(path, value.asString(""), around));
        }
    }

    private Optional<KeyOrigin> addressOf(List<String> path, JsonNode table, Optional<KeyOrigin> around) {
        if (path.getFirst().equals("mcp_servers")) {
            return path.size() == 2 ? KeyOrigin.of(Placement.PARENT.with(Field.BASE_URL, text(table, "url"))) : around;
        }
        // A request's own fields, such as OpenRouter's `provider`, do not say where the request goes.
        return path.contains("request_overrides") ? around : KeyOrigin.ofKeysIn(placement(table), model);
    }

    private Placement placement(JsonNode table) {
        String address = Stream.of("base_url", "api", "url")
                .map(key -> text(table, key))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        return named.expand(Placement.PARENT
                .with(Field.PROVIDER, text(table, "provider"))
                .with(Field.API_MODE, text(table, "api_mode"))
                .with(Field.BASE_URL, address));
    }

    private static String text(JsonNode table, String key) {
        return table.path(key).isString() ? table.path(key).stringValue() : "";
    }
}
