package dev.turnout.delegation.internal.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.model.Vendor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The servers that {@code config.yaml} describes under {@code providers} and {@code custom_providers}. */
public final class NamedProviders {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
    private static final String LM_STUDIO = "http://127.0.0.1:1234/v1";

    private final Map<String, Placement> byName = new LinkedHashMap<>();
    private final Map<String, String> variables;

    /** An entry without an address only tunes a built-in provider, and is passed over. */
    public NamedProviders(ConfigFile file, Map<String, String> variables) {
        this.variables = variables;
        section(file, "providers").forEachEntry((name, entry) -> {
            add(name, entry);
            add(text(entry, "name"), entry);
        });
        section(file, "custom_providers").forEach(entry -> add(text(entry, "name"), entry));
    }

    static NamedProviders of(Profile profile) {
        return new NamedProviders(profile.file(), profile.variables());
    }

    /** The placement and its fallbacks, with the address, format and key of the servers that they name. */
    public Placement expand(Placement placement) {
        Placement own = placement.with(
                Field.BASE_URL,
                placement.get(Field.BASE_URL).map(this::withVariables).orElse(null));
        Placement expanded = entryFor(own).map(entry -> filled(own, entry)).orElse(own);
        return placement
                .fallbacks()
                .map(chain ->
                        expanded.withFallbacks(chain.stream().map(this::expand).toList()))
                .orElse(expanded);
    }

    /** A built-in provider keeps its name. One of the user's with the same name is written {@code custom:NAME}. */
    private Optional<Placement> entryFor(Placement placement) {
        String name = normalized(placement.get(Field.PROVIDER).orElse(ProviderNames.CUSTOM));
        if (name.equals(ProviderNames.CUSTOM) && placement.has(Field.BASE_URL)) {
            return byName.values().stream()
                    .filter(entry -> entry.get(Field.BASE_URL).equals(placement.get(Field.BASE_URL)))
                    .findFirst();
        }
        return Vendor.withId(name).isPresent()
                ? Optional.empty()
                : Optional.ofNullable(byName.get(name.replaceFirst("^custom:", "")))
                        .or(() -> Optional.of(Placement.PARENT.with(Field.BASE_URL, LM_STUDIO))
                                .filter(usual -> name.equals("lmstudio")));
    }

    private static Placement filled(Placement own, Placement entry) {
        Placement filled = Inheritance.fill(own, entry, List.of(Field.BASE_URL, Field.API_MODE, Field.MODEL))
                .with(Field.PROVIDER, ProviderNames.CUSTOM);
        // The entry's key was given for the entry's address, which a base_url beside the name may have replaced.
        return PlacementKeys.hasApiKey(own) || !KeyOrigin.of(filled).equals(KeyOrigin.of(entry))
                ? filled
                : Inheritance.fill(filled, entry, List.of(Field.API_KEY, Field.KEY_ENV));
    }

    private void add(String name, JsonNode entry) {
        String address = text(entry, "base_url", "api", "url");
        if (!name.isEmpty() && !address.isEmpty()) {
            byName.putIfAbsent(
                    normalized(name),
                    Placement.PARENT
                            .with(Field.BASE_URL, withVariables(address))
                            .with(
                                    Field.API_MODE,
                                    text(entry, "api_mode", "transport").replace("openai_chat", "chat_completions"))
                            .with(Field.MODEL, text(entry, "model", "default_model"))
                            .with(Field.API_KEY, text(entry, "api_key"))
                            .with(Field.KEY_ENV, text(entry, "key_env", "api_key_env")));
        }
    }

    private String withVariables(String address) {
        return VARIABLE.matcher(address)
                .replaceAll(found -> Matcher.quoteReplacement(variables.getOrDefault(found.group(1), found.group())));
    }

    /** Hermes Agent's {@code config set} saves a list as a string of JSON. */
    private static JsonNode section(ConfigFile file, String key) {
        JsonNode value = file.get(List.of(key));
        return value.isString()
                ? Objects.requireNonNullElse(Json.parse(value.stringValue().getBytes(UTF_8)), value)
                : value;
    }

    private static String text(JsonNode entry, String... spellings) {
        return Stream.of(spellings)
                .map(key -> entry.path(key).stringValue("").strip())
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static String normalized(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace(' ', '-');
    }
}
