package dev.turnout.delegation.backend;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a task runs. Immutable; whatever it leaves out is inherited. */
public final class Placement {
    /** Wherever the parent runs. */
    public static final Placement PARENT = new Placement(Map.of(), null);

    /** What a placement can say. In lower case, each is also a key of {@code config.yaml}. */
    public enum Field {
        /** Names the choice in the receipt. */
        LABEL,
        /** A profile, which then decides everything but the label. */
        PROFILE,
        /** A route of the routes file, in place of a provider and model. */
        ROUTE,
        PROVIDER,
        MODEL,
        BASE_URL,
        API_KEY,
        /** The variable that holds the key. */
        KEY_ENV,
        /** {@code chat_completions}, {@code codex_responses} or {@code anthropic_messages}. */
        API_MODE,
        REASONING_EFFORT,
        SERVICE_TIER,
        /** Further fields of each request, as a JSON object. */
        REQUEST_OVERRIDES,
        /** Dollars per million tokens, as a JSON object with the keys of a target's {@code price}. */
        PRICE;

        /** The key as {@code config.yaml} spells it. */
        public String setting() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Map<Field, String> values;
    private final @Nullable List<Placement> fallbacks;

    private Placement(Map<Field, String> values, @Nullable List<Placement> fallbacks) {
        this.values = values;
        this.fallbacks = fallbacks;
    }

    /** A copy with this value, or without the key when the value is null or blank. */
    public Placement with(Field key, @Nullable String value) {
        Map<Field, String> copy = new EnumMap<>(Field.class);
        copy.putAll(values);
        copy.compute(key, (unused, old) -> value == null || value.isBlank() ? null : value.strip());
        return new Placement(copy, fallbacks);
    }

    /** A copy with the stand-ins for when the provider is down, in order. An empty list means none. */
    public Placement withFallbacks(List<Placement> chain) {
        return new Placement(values, List.copyOf(chain));
    }

    public Optional<String> get(Field key) {
        return Optional.ofNullable(values.get(key));
    }

    public boolean has(Field key) {
        return values.containsKey(key);
    }

    /** Empty when the chain is inherited. */
    public Optional<List<Placement>> fallbacks() {
        return Optional.ofNullable(fallbacks);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Placement that
                && values.equals(that.values)
                && Objects.equals(fallbacks, that.fallbacks);
    }

    @Override
    public int hashCode() {
        return Objects.hash(values, fallbacks);
    }

    /** The route, profile or model, and never a key or an address. */
    @Override
    public String toString() {
        return get(Field.PROFILE)
                .map(name -> "profile " + name)
                .or(() -> get(Field.ROUTE).map(name -> "route " + name))
                .orElseGet(() -> get(Field.MODEL).orElse("the parent's model")
                        + get(Field.PROVIDER).map(name -> " at " + name).orElse(""));
    }
}
