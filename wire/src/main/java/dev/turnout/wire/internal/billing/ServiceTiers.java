package dev.turnout.wire.internal.billing;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turnout's names for service tiers, which vendors spell in several ways. */
public final class ServiceTiers {
    public static final String NORMAL = "normal";
    public static final String FLEX = "flex";
    public static final String FAST = "fast";
    public static final String ULTRAFAST = "ultrafast";

    /** Capacity bought in advance, at a price that only the contract gives. */
    public static final String RESERVED = "reserved";

    private static final Pattern SAFE_TO_SHOW = Pattern.compile("[a-z0-9_-]{1,32}");

    private ServiceTiers() {}

    /** The tier that a vendor's word stands for, or null if the word leaves the choice to the provider. */
    public static @Nullable String of(String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        return switch (lower) {
            case "", "auto", "unspecified" -> null;
            case "default", "standard", "standard_only", "on_demand" -> NORMAL;
            case "priority" -> FAST;
            case "scale" -> RESERVED;
            default -> SAFE_TO_SHOW.matcher(lower).matches() ? lower : "unknown";
        };
    }
}
