package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.routing.Settings;
import java.math.BigDecimal;

/** A target's {@code price} setting. */
public final class PriceTable {
    private static final double MAX_PER_MILLION = 1e9;

    private PriceTable() {}

    /** Anthropic's cache prices are fixed multiples of the input price, so there they need not be written out. */
    public static Price read(Settings table, boolean anthropicCache) {
        BigDecimal input = table.get("input").decimal(0, MAX_PER_MILLION);
        Price.Rate write =
                rate(table.get("cache_write"), input.multiply(new BigDecimal(anthropicCache ? "1.25" : "1")));
        return new Price(
                Price.Rate.of(input),
                Price.Rate.of(table.get("output").decimal(0, MAX_PER_MILLION)),
                rate(table.get("cache_read"), anthropicCache ? input.movePointLeft(1) : input),
                write,
                rate(table.get("cache_write_1h"), anthropicCache ? input.multiply(BigDecimal.TWO) : write.base()));
    }

    private static Price.Rate rate(Settings.Value value, BigDecimal fallback) {
        return Price.Rate.of(value.present() ? value.decimal(0, MAX_PER_MILLION) : fallback);
    }
}
