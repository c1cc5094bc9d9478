package dev.turnout.wire.internal.request.codec;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one model takes. Of a model that no table lists, nothing is known.
 *
 * @param efforts the reasoning efforts that it takes (true) and refuses (false)
 * @param outputLimit the most tokens that it writes
 * @param window the context that its server was started with, if that is known
 */
public record ModelTraits(
        Set<Quirk> quirks,
        Map<String, Boolean> efforts,
        @Nullable Integer outputLimit,
        @Nullable Integer window) {
    public static final ModelTraits UNKNOWN = new ModelTraits(Set.of(), Map.of(), null, null);

    /** From least to most. */
    public static final List<String> EFFORTS = List.of("none", "minimal", "low", "medium", "high", "xhigh", "max");

    private static final Map<String, Quirk> IF_TAKEN = Map.of(
            "reasoning",
            Quirk.REASONS,
            "images",
            Quirk.IMAGES,
            "fast",
            Quirk.FAST_TIER,
            "thinking_always_on",
            Quirk.ALWAYS_THINKS);
    private static final Map<String, Quirk> IF_REFUSED = Map.of(
            "reasoning",
            Quirk.NO_REASONING,
            "fast",
            Quirk.NO_FAST_TIER,
            "sampling",
            Quirk.NO_SAMPLING,
            "prefill",
            Quirk.NO_PREFILL,
            "forced_tool",
            Quirk.NO_FORCED_TOOL,
            "images",
            Quirk.NO_IMAGES);

    /** Going by the names alone. */
    public static ModelTraits of(String host, String model) {
        return of(host, model, Map.of(), null);
    }

    /** {@code settings} are those of the model's entry in the table, which count before what its name suggests. */
    public static ModelTraits of(
            String host, String model, Map<String, Boolean> settings, @Nullable Integer outputLimit) {
        Set<Quirk> quirks = new HashSet<>(Quirk.of(host, model));
        Map<String, Boolean> efforts = new HashMap<>();
        if (quirks.contains(Quirk.OPENAI_REASONER)) {
            boolean wide = quirks.contains(Quirk.WIDE_EFFORT);
            efforts.putAll(
                    Map.of("none", wide, "minimal", !wide, "xhigh", wide, "max", quirks.contains(Quirk.MAX_EFFORT)));
        }
        settings.forEach((name, taken) -> {
            Optional.ofNullable((taken ? IF_TAKEN : IF_REFUSED).get(name)).ifPresent(quirks::add);
            if (name.startsWith("effort_")) {
                efforts.put(name.substring("effort_".length()), taken);
            }
        });
        return new ModelTraits(Set.copyOf(quirks), Map.copyOf(efforts), outputLimit, null);
    }

    public ModelTraits within(@Nullable Integer tokens) {
        return new ModelTraits(quirks, efforts, outputLimit, tokens);
    }

    /** The nearest effort that the model does not refuse or, with {@code surely}, that it is known to take. */
    public String nearestEffort(String asked, boolean surely) {
        int at = EFFORTS.indexOf(asked);
        int step = at < EFFORTS.indexOf("medium") ? 1 : -1;
        for (; at >= 0 && at < EFFORTS.size(); at += step) {
            String effort = EFFORTS.get(at);
            if (efforts.getOrDefault(
                    effort, !surely || List.of("low", "medium", "high").contains(effort))) {
                return effort;
            }
        }
        return asked;
    }
}
