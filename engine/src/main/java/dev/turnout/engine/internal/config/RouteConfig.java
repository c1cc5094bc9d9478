package dev.turnout.engine.internal.config;

import dev.turnout.routing.RouteType;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.config.TargetReferences;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.internal.request.Feature;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A route as clients are offered it: its further names, and what it says that it can do.
 *
 * @param features those that the routes file declares, either way
 */
public record RouteConfig(
        Route route, List<String> aliases, @Nullable Integer contextWindow, Map<Feature, Boolean> features) {

    /** The key that declares each feature. */
    public static final Map<Feature, String> FEATURE_KEYS =
            Map.of(Feature.TOOLS, "tool_calling", Feature.REASONING, "reasoning", Feature.VISION, "vision");

    private static final int SMALLEST_FOR_AGENTS = 32_000;

    static RouteConfig read(ConfigTable table, Map<String, RouteType> types, TargetReferences references) {
        Route route = Route.read(table, types, references);
        Map<Feature, Boolean> features = new EnumMap<>(Feature.class);
        FEATURE_KEYS.forEach(
                (feature, key) -> table.get(key).optional().ifPresent(value -> features.put(feature, value.flag())));
        Settings.Value window = table.get("context_window");
        List<String> aliases = table.get("aliases").listOrEmpty().stream()
                .map(Settings.Value::name)
                .toList();
        return new RouteConfig(route, aliases, window.present() ? window.integer(1) : null, features);
    }

    public String id() {
        return route.id();
    }

    /** The targets that may answer. */
    public List<ModelTarget> answerers() {
        return route.targets().stream().map(ModelTarget.class::cast).toList();
    }

    /** The context that a client should plan for: the declared one, or else the smallest that an agent can work in. */
    public Optional<Integer> usableWindow() {
        List<Integer> windows = answerers().stream()
                .flatMap(target -> target.contextWindow().stream().boxed())
                .sorted()
                .toList();
        // A turn that overflows a tiny window moves to a larger one.
        return Optional.ofNullable(contextWindow)
                .or(() -> windows.stream()
                        .filter(window -> window >= SMALLEST_FOR_AGENTS)
                        .findFirst())
                .or(() -> windows.reversed().stream().findFirst());
    }

    /** The targets that may answer, the cheapest first. One on a subscription counts as the dearest. */
    public List<ModelTarget> byPrice() {
        return answerers().stream()
                .sorted(Comparator.comparing(ModelTarget::flatRate)
                        .thenComparing(target -> target.price()
                                .map(price -> price.output().base())
                                .orElse(BigDecimal.ZERO)))
                .toList();
    }

    /** Every target that sees conversation text: answerers, judges and decision targets. */
    public List<PricedTarget> everyTarget() {
        return Stream.<Target>concat(route.targets().stream(), route.consulted().stream())
                .distinct()
                .map(PricedTarget.class::cast)
                .toList();
    }

    /** The clients that are sent the caller's own credentials. */
    public List<Provider> forwardingClients() {
        return everyTarget().stream()
                .flatMap(target -> target instanceof ModelTarget model ? Stream.of(model.client()) : Stream.empty())
                .filter(Provider::forwardAuth)
                .distinct()
                .toList();
    }
}
