package dev.turnout.routing.internal.price;

import dev.turnout.routing.ConfigException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalogues in force, in the order in which they count: the one that the user names, and then the stored update
 * and the built-in table, the newer first. A bad entry throws a {@link ConfigException}.
 */
public final class PriceLookup {
    private final @Nullable Catalogue named;
    private final List<Catalogue> tables;

    private PriceLookup(@Nullable Catalogue named, List<Catalogue> tables) {
        this.named = named;
        this.tables = tables;
    }

    /** The built-in table, with the update in this home if a home is given. */
    public static PriceLookup in(@Nullable Path home) {
        List<Catalogue> tables = new ArrayList<>();
        if (home != null) {
            PriceUpdate.load(home).ifPresent(tables::add);
        }
        tables.add(Catalogue.builtIn());
        tables.sort(Comparator.comparing((Catalogue table) -> table.date().orElseThrow())
                .reversed());
        return new PriceLookup(null, List.copyOf(tables));
    }

    /** The same, behind a catalogue of the user's own. */
    public PriceLookup behind(Catalogue own) {
        return new PriceLookup(own, tables);
    }

    public List<Catalogue> catalogues() {
        return Stream.concat(Stream.ofNullable(named), tables.stream()).toList();
    }

    /** The model as sold at this address, or failing that, what is known of the provider there. */
    public Optional<Listing> find(String baseUrl, String clientName, String model) {
        // A user who names a catalogue wants its prices behind a proxy too.
        return first(
                        model,
                        catalogue -> catalogue.equals(named) && !catalogue.knowsAddress(baseUrl)
                                ? catalogue.guess(clientName, model)
                                : catalogue.find(baseUrl, clientName, model))
                .or(() -> Catalogue.builtIn().findProvider(baseUrl, clientName, model));
    }

    /** The model as its likeliest seller lists it, for estimates. */
    public Optional<Listing> guess(String clientName, String model) {
        return first(model, catalogue -> catalogue.guess(clientName, model));
    }

    private Optional<Listing> first(String model, Function<Catalogue, Optional<Listing>> lookup) {
        for (Catalogue catalogue : catalogues()) {
            try {
                Optional<Listing> found = lookup.apply(catalogue);
                if (found.isPresent()) {
                    return found;
                }
            } catch (RuntimeException e) {
                throw new ConfigException(
                        catalogue.origin() + " has a bad entry for " + model + ": " + e.getMessage(), e);
            }
        }
        return Optional.empty();
    }
}
