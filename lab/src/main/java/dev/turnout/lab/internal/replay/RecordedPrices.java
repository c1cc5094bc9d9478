package dev.turnout.lab.internal.replay;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.CatalogueFile;
import dev.turnout.routing.internal.price.PriceLookup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds a recorded model's price: at a target of that id, in the user's catalogue, or in the built-in table. */
final class RecordedPrices {
    /** A price, and where it is from. */
    record Found(Price price, String source) {}

    private final List<? extends Target> targets;
    private final PriceLookup lookup;
    private final Instant now;
    private final Map<String, Optional<Found>> found = new ConcurrentHashMap<>();

    RecordedPrices(List<? extends Target> targets, PriceLookup tables, @Nullable Path file, Instant now) {
        this.targets = targets;
        this.lookup = file == null ? tables : tables.behind(read(file));
        this.now = now;
    }

    Optional<Found> find(String model) {
        return found.computeIfAbsent(
                model,
                unused -> targets.stream()
                        .filter(target -> target.model().equalsIgnoreCase(model))
                        .flatMap(target -> of(target).stream())
                        .findFirst()
                        .or(() -> listed(model)));
    }

    @Nullable
    Price of(String model) {
        return find(model).map(Found::price).orElse(null);
    }

    /** Lets a model that has no price take that of the target which it plays. */
    void borrow(String model, Target target) {
        found.put(model, find(model).or(() -> of(target)));
    }

    private static Optional<Found> of(Target target) {
        return target.price().map(price -> new Found(price, "the target " + target.name()));
    }

    private Optional<Found> listed(String model) {
        return lookup.guess("", model)
                .flatMap(listing -> listing.at(now)
                        .map(price -> new Found(price, listing.catalogue().origin())));
    }

    private static Catalogue read(Path file) {
        try {
            return CatalogueFile.read(file);
        } catch (IOException | RuntimeException e) {
            throw new ConfigException(file + " cannot be read as prices; give the path of a genai-prices data.json", e);
        }
    }
}
