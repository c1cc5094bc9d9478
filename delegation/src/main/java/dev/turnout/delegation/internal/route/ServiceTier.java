package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.request.codec.Quirk;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** How fast, and how dearly, a vendor is asked to serve. */
public enum ServiceTier {
    NORMAL("normal", "default", "standard", "off", "none"),
    FAST("fast", "priority", "on"),
    ULTRAFAST("ultrafast");

    private final String spellings;

    ServiceTier(String... spellings) {
        this.spellings = String.join("|", spellings);
    }

    static ServiceTier parse(String written) throws RefusedException {
        for (ServiceTier tier : values()) {
            if (written.toLowerCase(Locale.ROOT).matches(tier.spellings)) {
                return tier;
            }
        }
        throw new RefusedException("unknown service_tier `" + written + "`; use normal, fast or ultrafast");
    }

    /** The tier that a body asks for, by whatever means it got there. */
    static ServiceTier in(ObjectNode body) {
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
    boolean offeredBy(ModelEndpoint endpoint) {
        return switch (this) {
            case NORMAL -> true;
            case FAST -> endpoint.has(Quirk.FAST_TIER) || endpoint.listsTier(word());
            case ULTRAFAST -> endpoint.has(Quirk.ULTRAFAST_TIER) || endpoint.listsTier(word());
        };
    }

    void requireOf(ModelEndpoint endpoint) throws RefusedException {
        if (!offeredBy(endpoint)) {
            throw new RefusedException("service_tier `" + word() + "` is not offered for " + endpoint
                    + "; use `normal`, or a model that has it on its vendor's own host");
        }
    }

    /** Replaces whatever tier the body asks for. */
    void write(ModelEndpoint endpoint, ObjectNode body, Map<String, String> headers) {
        body.remove(List.of("service_tier", "speed"));
        if (this != NORMAL) {
            Protocols.of(endpoint.format()).askForTier(word(), body, headers);
        }
    }
}
