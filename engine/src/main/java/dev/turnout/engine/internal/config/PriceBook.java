package dev.turnout.engine.internal.config;

import dev.turnout.routing.Price;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.Listing;
import dev.turnout.routing.internal.price.Tariff;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Gives each target its tariff, from its own keys and the catalogues. */
final class PriceBook {
    private static final double MAX_PER_MILLION = 1e9;

    private final Settings.Value file;
    private final Catalogue catalogue;
    private final Catalogue builtIn = Catalogue.builtIn();
    private final InstantSource clock;

    PriceBook(Settings.Value file, InstantSource clock) {
        this.file = file;
        this.clock = clock;
        this.catalogue = file.present() ? read(file) : Catalogue.EMPTY;
    }

    InstantSource clock() {
        return clock;
    }

    /** Anthropic's cache prices are fixed multiples of the input price, so there they need not be written out. */
    Tariff tariff(Settings target, URI address, String client, boolean anthropicCache) {
        String model = target.get("id").name();
        Settings.Value price = target.get("price");
        Settings.Value billing = target.get("billing");
        return new Tariff(
                billing.present() && billing.oneOf("metered", "subscription").equals("subscription"),
                price.present() ? price(price.table(), anthropicCache) : null,
                listed(address, client, model),
                builtIn.find(address.toString(), client, model).orElse(null));
    }

    private @Nullable Listing listed(URI address, String client, String model) {
        try {
            return catalogue.find(address.toString(), client, model).orElse(null);
        } catch (RuntimeException e) {
            throw file.error(file.path() + " has a bad entry for " + model + ": " + e.getMessage());
        }
    }

    private static Price price(Settings table, boolean anthropicCache) {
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

    private static Catalogue read(Settings.Value file) {
        Path path = file.path();
        try (InputStream json = Files.newInputStream(path)) {
            return Catalogue.read(json);
        } catch (IOException e) {
            throw file.error("cannot read " + path + "; give the path of a genai-prices data.json");
        } catch (RuntimeException e) {
            throw file.error(path + " is not a genai-prices data.json: " + e.getMessage());
        }
    }
}
