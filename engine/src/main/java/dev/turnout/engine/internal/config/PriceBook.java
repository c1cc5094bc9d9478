package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.Listing;
import dev.turnout.routing.internal.price.PriceTable;
import dev.turnout.routing.internal.price.Tariff;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Gives each target its tariff, from its own keys and the catalogues. */
final class PriceBook {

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

    Tariff tariff(Settings target, URI address, String client, boolean anthropicCache) {
        String model = target.get("id").name();
        Settings.Value price = target.get("price");
        Settings.Value billing = target.get("billing");
        return new Tariff(
                billing.present() && billing.oneOf("metered", "subscription").equals("subscription"),
                price.present() ? PriceTable.read(price.table(), anthropicCache) : null,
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
