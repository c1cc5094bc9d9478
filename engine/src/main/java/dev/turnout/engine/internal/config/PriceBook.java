package dev.turnout.engine.internal.config;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.CatalogueFile;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.price.PriceTable;
import dev.turnout.routing.internal.price.Tariff;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.request.json.Node;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Gives each target its tariff, from its own keys and the catalogues. */
final class PriceBook {
    private final Settings.Value file;
    private final PriceLookup lookup;
    private final InstantSource clock;

    PriceBook(PriceLookup lookup, Settings.Value file, InstantSource clock) {
        this.file = file;
        this.clock = clock;
        this.lookup = lookup;
    }

    /** The catalogues in force, given the setting {@code prices}. */
    static PriceLookup lookup(Settings.Value file, @Nullable Path home) {
        PriceLookup tables = PriceLookup.in(home);
        if (!file.present()) {
            return tables;
        }
        Path path = file.path();
        try {
            return tables.behind(CatalogueFile.read(path));
        } catch (IOException e) {
            throw file.error("cannot read " + path + "; give the path of a genai-prices data.json");
        } catch (RuntimeException e) {
            throw file.error(path + " is not a genai-prices data.json: " + e.getMessage());
        }
    }

    InstantSource clock() {
        return clock;
    }

    /** The format is null for a decision model. */
    Tariff tariff(Settings target, URI address, String client, @Nullable Format format) {
        String model = target.get("id").name();
        Settings.Value billing = target.get("billing");
        boolean subscription =
                billing.present() && billing.oneOf("metered", "subscription").equals("subscription");
        BillingOptions own = format == null ? BillingOptions.NONE : ownOptions(target.get("extra_body"), format);
        Settings.Value price = target.get("price");
        Price listed = listedPrice(address, client, model);
        Tariff tariff = new Tariff(
                model,
                subscription,
                price.present() ? PriceTable.read(price.table(), listed, format == Format.ANTHROPIC_MESSAGES) : null,
                own,
                name -> lookup.find(address.toString(), client, name));
        // Only a vendor's own accounts have a setting for a premium. Elsewhere one counts once a reply has shown it.
        if (!Catalogue.builtIn().knowsAddress(address.toString())) {
            tariff.observe(BillingReport.NONE, BillingOptions.NONE);
        }
        return tariff;
    }

    private @Nullable Price listedPrice(URI address, String client, String model) {
        try {
            return lookup.find(address.toString(), client, model)
                    .flatMap(listing -> listing.at(clock.instant()))
                    .or(() -> lookup.guess(client, model).flatMap(listing -> listing.at(clock.instant())))
                    .orElse(null);
        } catch (ConfigException e) {
            throw file.present() ? file.error(String.valueOf(e.getMessage())) : e;
        }
    }

    private static BillingOptions ownOptions(Settings.Value extraBody, Format format) {
        return extraBody.present()
                ? BillingOptions.of(format, Node.of(Json.MAPPER.readTree(extraBody.json())))
                : BillingOptions.NONE;
    }
}
