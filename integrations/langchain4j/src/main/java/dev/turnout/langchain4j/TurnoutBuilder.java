package dev.turnout.langchain4j;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.routing.internal.integration.ChatModelRouteBuilder;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Collects chat models and a strategy.
 *
 * @param <M> the kind of model that is routed among
 * @param <T> what is built
 */
public final class TurnoutBuilder<M, T> {
    private final ChatModelRouteBuilder<M> lineup = new ChatModelRouteBuilder<>();
    private final BiFunction<ChatModelRouteBuilder<M>, Consumer<Receipt>, T> maker;
    private Consumer<Receipt> receipts = receipt -> {};

    TurnoutBuilder(BiFunction<ChatModelRouteBuilder<M>, Consumer<Receipt>, T> maker) {
        this.maker = maker;
    }

    /** Adds a model, under the name by which the strategy and receipts know it. */
    public TurnoutBuilder<M, T> target(String name, M model) {
        lineup.target(name, model);
        return this;
    }

    /** Default: the built-in price of the target's model, else an unknown cost. */
    public TurnoutBuilder<M, T> price(String target, Price price) {
        lineup.price(target, price);
        return this;
    }

    public TurnoutBuilder<M, T> strategy(Strategy strategy) {
        lineup.strategy(strategy);
        return this;
    }

    /** Hears every turn's receipt once it is complete, failed turns' too, on any thread. It should not block. */
    public TurnoutBuilder<M, T> onReceipt(Consumer<Receipt> listener) {
        receipts = listener;
        return this;
    }

    /** A {@link ConfigException} names the first fault. */
    public T build() {
        return maker.apply(lineup, receipts);
    }
}
