package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.routing.Price.Rate;
import dev.turnout.routing.Settings;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A target's {@code price} setting. A cache rate that it leaves out keeps the model's known ratio to the input. */
public final class PriceTable {
    private static final double MAX_PER_MILLION = 1e9;

    /** Anthropic's usual ratios, for a model that no catalogue lists. */
    private static final Price ANTHROPIC_RATIOS = new Price(rate("1"), rate("1"), rate("0.1"), rate("1.25"), rate("2"));

    private PriceTable() {}

    /**
     * Reads the setting.
     *
     * @param listed the model's price in a catalogue, if one has it
     * @param anthropicFormat whether the target is reached through the Messages format
     */
    public static Price read(Settings table, @Nullable Price listed, boolean anthropicFormat) {
        Price plain = Price.of(
                table.get("input").decimal(0, MAX_PER_MILLION),
                table.get("output").decimal(0, MAX_PER_MILLION));
        Price ratios = listed == null && anthropicFormat ? ANTHROPIC_RATIOS : listed;
        Price usual = withCacheRatios(plain, ratios);
        Rate write = rateOr(table.get("cache_write"), usual.cacheWrite());
        // A model with one cache lifetime has one price for writing.
        Rate longWrite = usual.cacheWrite1h().equals(usual.cacheWrite()) ? write : usual.cacheWrite1h();
        return new Price(
                plain.input(),
                plain.output(),
                rateOr(table.get("cache_read"), usual.cacheRead()),
                write,
                rateOr(table.get("cache_write_1h"), longWrite));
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

    private static Rate rateOr(Settings.Value value, Rate fallback) {
        return value.present() ? Rate.of(value.decimal(0, MAX_PER_MILLION)) : fallback;
    }

    private static Rate rate(String perMillion) {
        return Rate.of(new BigDecimal(perMillion));
    }
}
