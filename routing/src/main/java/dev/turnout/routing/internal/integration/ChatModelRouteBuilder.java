package dev.turnout.routing.internal.integration;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Strategy;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every Java integration's builder collects: chat models by name, their prices, and a strategy. */
public final class ChatModelRouteBuilder<M> {
    private static final System.Logger LOG = System.getLogger(ChatModelRouteBuilder.class.getName());

    private final Map<String, M> models = new LinkedHashMap<>();
    private final Map<String, Price> prices = new LinkedHashMap<>();
    private @Nullable Strategy strategy;

    public void target(String name, M model) {
        if (models.putIfAbsent(name, model) != null) {
            throw new ConfigException("the target `" + name + "` is given twice; rename one");
        }
    }

    public void price(String name, Price price) {
        prices.put(name, price);
    }

    public void strategy(Strategy chosen) {
        strategy = chosen;
    }

    public Map<String, M> models() {
        return Map.copyOf(models);
    }

    /** Builds the route, given how to learn a model's id and provider. */
    public ChatModelRoute host(Function<M, @Nullable String> id, Function<M, String> provider) {
        if (strategy == null) {
            throw new ConfigException(
                    "no strategy is set; add one such as Strategy.escalation(\"weak\", \"strong\", \"judge\")");
        }
        for (String name : prices.keySet()) {
            if (!models.containsKey(name)) {
                throw new ConfigException("a price is given for the unknown target `" + name + "`; "
                        + Suggestions.remedy(name, models.keySet()));
            }
        }
        List<ChatModelRoute.Model> described = new ArrayList<>();
        models.forEach((name, model) -> described.add(
                new ChatModelRoute.Model(name, id.apply(model), provider.apply(model), prices.get(name))));
        return new ChatModelRoute(
                strategy.settings(), described, warning -> LOG.log(System.Logger.Level.WARNING, warning));
    }
}
