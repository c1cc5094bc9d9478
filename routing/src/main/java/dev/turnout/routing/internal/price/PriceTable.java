package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.routing.Price.Rate;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A target's {@code price} setting. A cache rate that it leaves out keeps the model's known ratio to the input. */
public record PriceTable(
        Price plain,
        @Nullable Rate cacheRead,
        @Nullable Rate cacheWrite,
        @Nullable Rate cacheWrite1h) {
    private static final double MAX_PER_MILLION = 1e9;

    /** Anthropic's usual ratios, for a model that no catalogue lists. */
    private static final Price ANTHROPIC_RATIOS = new Price(rate("1"), rate("1"), rate("0.1"), rate("1.25"), rate("2"));

    public static PriceTable read(Settings table) {
        return new PriceTable(
                Price.of(
                        table.get("input").decimal(0, MAX_PER_MILLION),
                        table.get("output").decimal(0, MAX_PER_MILLION)),
                rate(table.get("cache_read")),
                rate(table.get("cache_write")),
                rate(table.get("cache_write_1h")));
    }

    /** Reads keys that were given in code, as those of a table of this name. */
    public static PriceTable read(String name, Map<?, ?> keys, ConfigSource source) {
        ConfigTable table = ConfigTable.of((ConfigNode.Mapping) ConfigNode.of(Map.of(name, keys)), source);
        PriceTable price = read(table.table(name));
        table.rejectUnknownKeys();
        return price;
    }

    /**
     * The whole price.
     *
     * @param listed the model's price in a catalogue, if one has it
     * @param billsCacheWrites whether a model that none lists is taken to have Anthropic's ratios
     */
    public Price complete(@Nullable Price listed, boolean billsCacheWrites) {
        Price usual = withCacheRatios(plain, listed == null && billsCacheWrites ? ANTHROPIC_RATIOS : listed);
        Rate write = Objects.requireNonNullElse(cacheWrite, usual.cacheWrite());
        // A model with one cache lifetime has one price for writing.
        Rate longWrite = usual.cacheWrite1h().equals(usual.cacheWrite()) ? write : usual.cacheWrite1h();
        return new Price(
                plain.input(),
                plain.output(),
                Objects.requireNonNullElse(cacheRead, usual.cacheRead()),
                write,
                Objects.requireNonNullElse(cacheWrite1h, longWrite));
    }

    /** Gives a price that has no cache rates of its own those that {@code listed} has in proportion to its input. */
    public static Price withCacheRatios(Price price, @Nullable Price listed) {
        if (listed == null
                || listed.input().base().signum() == 0
                || !price.equals(Price.of(price.input().base(), price.output().base()))) {
            return price;
        }
        return new Price(
                price.input(),
                price.output(),
                inRatio(price, listed.cacheRead(), listed),
                inRatio(price, listed.cacheWrite(), listed),
                inRatio(price, listed.cacheWrite1h(), listed));
    }

    private static Rate inRatio(Price price, Rate cache, Price listed) {
        return Rate.of(RateCard.proportion(
                price.input().base(), cache.base(), listed.input().base()));
    }

    private static @Nullable Rate rate(Settings.Value value) {
        return value.present() ? Rate.of(value.decimal(0, MAX_PER_MILLION)) : null;
    }

    private static Rate rate(String perMillion) {
        return Rate.of(new BigDecimal(perMillion));
    }
}
