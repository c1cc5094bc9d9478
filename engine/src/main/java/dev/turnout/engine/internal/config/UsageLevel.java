package dev.turnout.engine.internal.config;

import dev.turnout.routing.Price;
import dev.turnout.wire.Usage;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How heavily a model draws on a plan or an allowance, from least to most. */
public enum UsageLevel {
    FREE,
    LOW,
    MEDIUM,
    TOP_TIER;

    private static final Usage ONE_OF_EACH = new Usage(1, 1, 1, 1, 1, 0);

    /** A target's level: free when its name or its price says so, and otherwise as declared. */
    public static Optional<UsageLevel> of(PricedTarget target) {
        boolean noCharge =
                !target.flatRate() && target.price().filter(UsageLevel::zero).isPresent();
        if (noCharge || target.model().endsWith(":free")) {
            return Optional.of(FREE);
        }
        return target instanceof ModelTarget model
                ? Optional.ofNullable(model.facts().level())
                : Optional.empty();
    }

    /** A route's level: the highest among its targets. One that may cost money is not free, whatever else is unknown. */
    public static Optional<UsageLevel> of(RouteConfig routeConfig) {
        List<Optional<UsageLevel>> levels =
                routeConfig.everyTarget().stream().map(UsageLevel::of).toList();
        return levels.stream()
                .flatMap(Optional::stream)
                .max(Comparator.naturalOrder())
                .filter(highest -> highest != FREE || levels.stream().allMatch(Optional::isPresent));
    }

    public boolean describes(PricedTarget target) {
        return of(target).equals(Optional.of(this));
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static boolean zero(Price price) {
        return price.cost(ONE_OF_EACH).signum() == 0;
    }
}
