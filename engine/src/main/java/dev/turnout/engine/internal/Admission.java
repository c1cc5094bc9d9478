package dev.turnout.engine.internal;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.request.ClientRequest;
import dev.turnout.wire.internal.request.Feature;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a route refuses before any model is called, and which target a request must go to. */
final class Admission {

    /** The larger model's tokenizer decides when a client compacts. */
    private static final List<String> PREFERRED = List.of("opus", "sonnet", "haiku");

    private Admission() {}

    static void check(EngineRequest asked) throws CallException {
        RouteConfig route = asked.route();
        for (Map.Entry<Feature, Boolean> declared : route.features().entrySet()) {
            if (!declared.getValue() && features(asked).contains(declared.getKey())) {
                throw refusal(
                        "unsupported_capability",
                        "route %s declares %s = false, and this request needs it; use another route"
                                .formatted(route.id(), RouteConfig.FEATURE_KEYS.get(declared.getKey())));
            }
        }
        checkCredentials(asked);
        String named =
                asked.headers().getOrDefault(EngineRequest.FORCE_HEADER, "").strip();
        if (forced(asked) == null && asked.kind() == EngineRequest.Kind.COMPACTION) {
            throw refusal(
                    "responses_auxiliary_unsupported",
                    "route " + route.id() + " has no "
                            + Objects.requireNonNull(asked.client()).format()
                            + " target, and only one of those can compact; have the client summarise with an ordinary request");
        }
        if (forced(asked) == null && !named.isEmpty()) {
            List<String> names = route.answerers().stream().map(Target::name).toList();
            throw refusal(
                    "invalid_request_error",
                    EngineRequest.FORCE_HEADER + " names no target of route " + route.id() + "; "
                            + Suggestions.remedy(named, names));
        }
    }

    /** A route that forwards credentials needs a client that has some for its vendor. */
    static void checkCredentials(EngineRequest asked) throws CallException {
        List<String> vendors = asked.route().forwardingClients().stream()
                .map(client -> client.protocol().keyHeader().vendor())
                .toList();
        ClientRequest client = asked.client();
        if (vendors.isEmpty()
                || (client != null
                        && vendors.contains(client.protocol().keyHeader().vendor()))) {
            return;
        }
        String paths = Protocols.served().stream()
                .filter(protocol -> vendors.contains(protocol.keyHeader().vendor()))
                .map(protocol -> protocol.servedPath(Protocol.Operation.GENERATE))
                .collect(Collectors.joining(" or "));
        throw refusal(
                "invalid_request_error",
                "route " + asked.route().id()
                        + (client == null
                                ? " forwards its caller's credentials, and Turnout's own agents have none; use another route"
                                : " forwards the caller's " + vendors.getFirst() + " credentials, so call it at "
                                        + paths));
    }

    /** The target that the request demands, by name or else by model id. */
    static @Nullable Target forced(EngineRequest asked) {
        if (asked.kind() == EngineRequest.Kind.COMPACTION) {
            return sameFormat(asked).orElse(null);
        }
        String named =
                asked.headers().getOrDefault(EngineRequest.FORCE_HEADER, "").strip();
        List<Target> targets =
                named.isEmpty() ? List.of() : asked.route().route().targets();
        return Stream.concat(
                        targets.stream().filter(target -> target.name().equals(named)),
                        targets.stream().filter(target -> target.model().equals(named)))
                .findFirst()
                .orElse(null);
    }

    /** The target for a request that cannot be translated. */
    static Optional<ModelTarget> sameFormat(EngineRequest asked) {
        Format format = Objects.requireNonNull(asked.client()).format();
        return asked.route().answerers().stream()
                .filter(target -> target.client().format().equals(format))
                .min(Comparator.comparingInt(Admission::rank));
    }

    static CallException refusal(String code, String message) {
        return new CallException(CallException.Kind.REJECTED, 400, code, message);
    }

    private static int rank(ModelTarget target) {
        String names = (target.name() + " " + target.model()).toLowerCase(Locale.ROOT);
        return (int) PREFERRED.stream().takeWhile(name -> !names.contains(name)).count();
    }

    private static Set<Feature> features(EngineRequest asked) {
        ClientRequest client = asked.client();
        return client != null ? client.features() : Feature.of(asked.request().conversation());
    }
}
