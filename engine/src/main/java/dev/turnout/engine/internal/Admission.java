package dev.turnout.engine.internal;

import dev.turnout.engine.internal.config.Offering;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.Spelling;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.Feature;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a route refuses before any model is called. */
final class Admission {
    private static final String FORCE_HEADER = "x-turnout-target";

    private Admission() {}

    static void check(Offering offering, Asker inbound) throws CallException {
        for (Map.Entry<Feature, Boolean> declared : offering.features().entrySet()) {
            if (!declared.getValue() && inbound.features().contains(declared.getKey())) {
                String key = Offering.FEATURE_KEYS.get(declared.getKey());
                throw refusal(
                        "unsupported_capability",
                        "route %s declares %s = false, and this request needs it; use another route"
                                .formatted(offering.id(), key));
            }
        }
        if (inbound instanceof LocalTurn.Asking && !offering.forwardingClients().isEmpty()) {
            throw refusal(
                    "invalid_request_error",
                    "route " + offering.id()
                            + " forwards its caller's credentials, and Turnout's own agents have none; use another route");
        }
        checkCredentialFamily(offering, inbound.format());
        String named = inbound.headers().getOrDefault(FORCE_HEADER, "").strip();
        if (!named.isEmpty() && forced(offering, inbound) == null) {
            List<String> names =
                    offering.route().targets().stream().map(Target::name).toList();
            throw refusal(
                    "invalid_request_error",
                    FORCE_HEADER + " names no target of route " + offering.id() + "; " + Spelling.remedy(named, names));
        }
    }

    /** The target that the request demands, by name or else by model id. */
    static @Nullable Target forced(Offering offering, Asker inbound) {
        String named = inbound.headers().getOrDefault(FORCE_HEADER, "").strip();
        List<Target> targets = named.isEmpty() ? List.of() : offering.route().targets();
        return targets.stream()
                .filter(target -> target.name().equals(named))
                .findFirst()
                .or(() -> targets.stream()
                        .filter(target -> target.model().equals(named))
                        .findFirst())
                .orElse(null);
    }

    static void checkCredentialFamily(Offering offering, Format format) throws CallException {
        List<Provider> forwarding = offering.forwardingClients();
        boolean anthropic = format == Format.ANTHROPIC_MESSAGES;
        if (!forwarding.isEmpty()
                && forwarding.stream()
                        .noneMatch(client -> (client.format() == Format.ANTHROPIC_MESSAGES) == anthropic)) {
            throw refusal(
                    "invalid_request_error",
                    "route %s forwards the caller's %s credentials, so call it at %s"
                            .formatted(
                                    offering.id(),
                                    anthropic ? "OpenAI" : "Anthropic",
                                    anthropic ? "/v1/chat/completions or /v1/responses" : "/v1/messages"));
        }
    }

    static CallException refusal(String code, String message) {
        return new CallException(CallException.Kind.REJECTED, 400, code, message);
    }
}
