package dev.turnout.cli.internal.chat;

import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.engine.internal.ModelDiscovery;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the chat could run on: the routes that its key may use, and the models that its provider lists. */
record ModelMenu(ChatContext context) {
    private static final int MOST_SHOWN = 30;
    private static final int MOST_SUGGESTED = 2;
    private static final int ROOM_TO_GO_ON = 8_000;
    private static final Map<UsageLevel, String> SIZES = Map.of(
            UsageLevel.FREE,
            "Free",
            UsageLevel.LOW,
            "Small",
            UsageLevel.MEDIUM,
            "Medium",
            UsageLevel.TOP_TIER,
            "Large");

    /** @param targets a route's models; none for a model of the present provider */
    private record Choice(
            String name,
            List<ModelTarget> targets,
            List<Provider> providers,
            String price,
            @Nullable UsageLevel level,
            int context) {}

    List<String> lines(String wanted) {
        Routing routing = context.switches().routing();
        List<String> lines = new ArrayList<>();
        ChildRoute current = null;
        try {
            current = context.switches().route(routing);
            lines.add("Model: " + current.agentContext().placement());
        } catch (ConfigException e) {
            lines.add(String.valueOf(e.getMessage()));
        }
        String name = current == null ? "" : current.routeConfig().id();
        List<Choice> choices = choices(routing, current).stream()
                .filter(choice -> choice.name().toLowerCase(Locale.ROOT).contains(wanted.toLowerCase(Locale.ROOT)))
                .sorted(Comparator.comparing(choice -> !choice.name().equals(name)))
                .toList();
        int width = choices.stream()
                .limit(MOST_SHOWN)
                .mapToInt(choice -> choice.name().length())
                .max()
                .orElse(1);
        choices.stream()
                .limit(MOST_SHOWN)
                .forEach(choice -> lines.add(row(choice, choice.name().equals(name), Math.clamp(width, 1, 60))));
        if (choices.size() > MOST_SHOWN) {
            lines.add((choices.size() - MOST_SHOWN) + " more; /model --find TEXT narrows the list.");
        }
        lines.add(
                choices.isEmpty() && !wanted.isEmpty()
                        ? "No listed model has that in its name."
                        : "Switch with /model NAME [--provider ID] [--global].");
        return lines;
    }

    /** Commands that switch to a model which a spent window does not block: featured ones first, then free ones. */
    List<String> despite(CallException refusal, ChildRoute current, long tokens) {
        boolean topTierOnly = UsageWindow.ofHeaders(
                        refusal.headers(), context.host().now())
                .filter(window -> window.blocking().isPresent())
                .filter(window -> window.gauges().stream().allMatch(gauge -> gauge.topTier() || !gauge.full()))
                .isPresent();
        Provider provider = current.legs().getFirst().target().client();
        List<String> featured = context.plans().featured(provider);
        List<Choice> open = choices(context.switches().routing(), current).stream()
                .filter(choice ->
                        !choice.name().equals(current.routeConfig().id()) && tokens + ROOM_TO_GO_ON <= choice.context())
                .filter(choice -> choice.level() == UsageLevel.FREE
                        || (topTierOnly
                                && choice.level() != null
                                && choice.level() != UsageLevel.TOP_TIER
                                && choice.providers().stream()
                                        .allMatch(other -> other.vendor().equals(provider.vendor()))))
                .toList();
        return Stream.concat(
                        featured.stream()
                                .flatMap(id -> open.stream()
                                        .filter(choice -> choice.name().equals(id))),
                        open.stream()
                                .filter(choice -> choice.level() == UsageLevel.FREE
                                        || !choice.targets().isEmpty()))
                .distinct()
                .limit(MOST_SUGGESTED)
                .map(choice -> "`/model " + choice.name() + "` ("
                        + (choice.level() == UsageLevel.FREE ? "free" : "included") + ")")
                .toList();
    }

    private String row(Choice choice, boolean current, int width) {
        boolean sized = choice.level() != null && context.plans().bind(choice.providers().stream());
        String models = choice.targets().stream().map(ModelTarget::model).collect(Collectors.joining(", "));
        return ("%s %-" + width + "s  %-8s%s")
                .formatted(
                        current ? "*" : " ",
                        choice.name(),
                        sized ? SIZES.get(choice.level()) : choice.price(),
                        models.isEmpty() ? "" : "  route to " + models)
                .stripTrailing();
    }

    private List<Choice> choices(Routing routing, @Nullable ChildRoute current) {
        Stream<Choice> routes = routing.routesFile().stream()
                .flatMap(file -> file.routes().all().stream())
                .filter(route -> !route.answerers().isEmpty()
                        && route.forwardingClients().isEmpty())
                .filter(route -> context.host().payer().objection(route).isEmpty())
                .map(ModelMenu::of);
        if (current == null || current.agentContext().placement().has(Field.ROUTE)) {
            return routes.toList();
        }
        ModelTarget own = current.legs().getFirst().target();
        List<ModelDiscovery.Model> listed = new ArrayList<>(
                ModelDiscovery.modelsAt(own.client(), context.host().engine().providers()));
        if (listed.stream().noneMatch(model -> model.id().equals(own.model()))) {
            listed.add(new ModelDiscovery.Model(
                    own.model(), own.price().orElse(null), UsageLevel.of(own).orElse(null), null));
        }
        return Stream.concat(routes, listed.stream().map(model -> of(model, own)))
                .toList();
    }

    private static Choice of(RouteConfig route) {
        List<ModelTarget> targets = route.answerers();
        return new Choice(
                route.id(),
                targets,
                targets.stream().map(ModelTarget::client).toList(),
                targets.stream()
                        .map(target -> target.flatRate() ? "flat rate" : price(target.price()))
                        .collect(Collectors.joining("; ")),
                UsageLevel.of(route).orElse(null),
                targets.stream()
                        .mapToInt(target -> target.contextWindow().orElse(Integer.MAX_VALUE))
                        .max()
                        .orElseThrow());
    }

    private static Choice of(ModelDiscovery.Model model, ModelTarget own) {
        Optional<Price> listed = Optional.ofNullable(model.price());
        return new Choice(
                model.id(),
                List.of(),
                List.of(own.client()),
                price(model.id().equals(own.model()) ? own.price().or(() -> listed) : listed),
                model.level(),
                Objects.requireNonNullElse(model.contextWindow(), Integer.MAX_VALUE));
    }

    private static String price(Optional<Price> price) {
        return price.map(known -> Dollars.exact(known.input().base()) + " in, "
                        + Dollars.exact(known.output().base()) + " out per million")
                .orElse("price unknown");
    }
}
