package dev.turnout.engine.internal.config;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.CatalogueFile;
import dev.turnout.routing.internal.price.Listing;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.price.Tariff;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.billing.ServiceTiers;
import dev.turnout.wire.internal.request.codec.ModelTraits;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each target its tariff, from its own facts and the catalogues in force. */
public final class Tariffs {
    private final PriceLookup lookup;
    private final Function<String, ConfigException> errors;
    private final InstantSource clock;

    /** {@code errors} words a fault that is found in the user's own catalogue. */
    public Tariffs(PriceLookup lookup, Function<String, ConfigException> errors, InstantSource clock) {
        this.lookup = lookup;
        this.errors = errors;
        this.clock = clock;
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

    /** {@code own} is what the target's own settings ask for that can change its price. */
    Tariff tariff(
            String model, URI address, String client, ModelFacts facts, BillingOptions own, boolean billsCacheWrites) {
        Price listed = listedPrice(address, client, model);
        Tariff tariff = new Tariff(
                model,
                facts.subscription(),
                facts.price() == null ? null : facts.price().complete(listed, billsCacheWrites),
                own,
                name -> lookup.find(address.toString(), client, name));
        // Only a vendor's own accounts have a setting for a premium. Elsewhere one counts once a reply has shown it.
        if (!Catalogue.builtIn().knowsAddress(address.toString())) {
            tariff.observe(BillingReport.NONE, BillingOptions.NONE);
        }
        return tariff;
    }

    /** What a model takes. That does not depend on who sells it, so an unknown address may go by the model's name. */
    ModelTraits traits(String model, URI address, String client) {
        Optional<Listing> sold = lookup.find(address.toString(), client, model)
                .filter(listing -> !listing.id().isEmpty());
        // A tag, as in Ollama's names, marks a local build, which need not behave like the hosted model.
        Optional<Listing> named = model.matches(".*:\\D.*|.*:\\d+b.*")
                ? Optional.empty()
                : lookup.guess("", model.replaceFirst(".*/|^(\\w+\\.)?anthropic\\.", ""));
        Optional<Listing> described = sold.filter(listing -> !listing.settings().isEmpty())
                .or(() -> named)
                .filter(listing -> !listing.id().isEmpty());
        Map<String, Boolean> settings =
                new HashMap<>(described.map(Listing::settings).orElse(Map.of()));
        described.ifPresent(
                listing -> settings.put(ServiceTiers.FAST, listing.tiers().contains(ServiceTiers.FAST)));
        return ModelTraits.of(
                Objects.requireNonNull(ConnectionSettings.server(address)).host(),
                model,
                settings,
                sold.or(() -> described).flatMap(Listing::outputLimit).orElse(null));
    }

    private @Nullable Price listedPrice(URI address, String client, String model) {
        try {
            return Stream.concat(
                            lookup.find(address.toString(), client, model).stream(),
                            Stream.of(model).flatMap(name -> lookup.guess(client, name).stream()))
                    .flatMap(listing -> listing.at(clock.instant()).stream())
                    .findFirst()
                    .orElse(null);
        } catch (ConfigException e) {
            throw errors.apply(String.valueOf(e.getMessage()));
        }
    }
}
