package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.translate.Quirk;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** How fast, and how dearly, a vendor is asked to serve. */
public enum Tier {
    NORMAL("normal", "default", "standard", "off", "none"),
    FAST("fast", "priority", "on"),
    ULTRAFAST("ultrafast");

    static final String ANTHROPIC_BETA = "fast-mode-2026-02-01";

    private final String spellings;

    Tier(String... spellings) {
        this.spellings = String.join("|", spellings);
    }

    static Tier parse(String written) throws RefusedException {
        for (Tier tier : values()) {
            if (written.toLowerCase(Locale.ROOT).matches(tier.spellings)) {
                return tier;
            }
        }
        throw new RefusedException("unknown service_tier `" + written + "`; use normal, fast or ultrafast");
    }

    /** The tier that a body asks for, by whatever means it got there. */
    static Tier in(ObjectNode body) {
        String asked = body.path("service_tier").asString(body.path("speed").asString(""));
        return Arrays.stream(values())
                .filter(tier -> asked.matches(tier.spellings))
                .findFirst()
                .orElse(NORMAL);
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A paid tier needs the vendor's own host: others ignore the field, or refuse it. */
    boolean offeredBy(Endpoint endpoint) {
        return switch (this) {
            case NORMAL -> true;
            case FAST -> endpoint.has(Quirk.FAST_TIER) || endpoint.listsTier(word());
            case ULTRAFAST -> endpoint.has(Quirk.ULTRAFAST_TIER) || endpoint.listsTier(word());
        };
    }

    void requireOf(Endpoint endpoint) throws RefusedException {
        if (!offeredBy(endpoint)) {
            throw new RefusedException("service_tier `" + word() + "` is not offered for " + endpoint
                    + "; use `normal`, or a model that has it on its vendor's own host");
        }
    }

    /** Replaces whatever tier the body asks for. */
    void write(Endpoint endpoint, ObjectNode body) {
        body.remove(List.of("service_tier", "speed"));
        if (this != NORMAL && endpoint.format() == Format.ANTHROPIC_MESSAGES) {
            body.put("speed", "fast");
        } else if (this != NORMAL) {
            body.put("service_tier", this == FAST ? "priority" : "ultrafast");
        }
    }
}
